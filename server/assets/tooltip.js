// Tooltips come from a mark's data-tooltip, or else from the description that it has for screen readers.

import { element } from "./dom.js";

function linesFor(target) {
  const own = target.closest("svg [data-tooltip]");
  if (own) return own.dataset.tooltip.split("\n");
  // A whole line or area is described by its first point, which would mislead.
  const mark = target.closest(".role-mark:not(.mark-line, .mark-area, .mark-trail, .mark-group) [aria-label], .hover-targets circle");
  return mark?.getAttribute("aria-label")?.split("; ");
}

export function showTooltips(charts, tooltip) {
  const hide = () => { tooltip.hidden = true; };
  const show = (event) => {
    const lines = linesFor(event.target);
    if (!lines) return hide();
    tooltip.replaceChildren(...lines.flatMap((line) => {
      const [, title = "", value] = /^(?:(.*?): )?(.*)$/s.exec(line);
      return [element("dt", {}, title), element("dd", {}, value)];
    }));
    tooltip.hidden = false;
    // It goes below and to the right of the pointer, unless it would leave the window.
    const place = (at, size, room) => Math.max(4, at + 14 + size < room ? at + 14 : at - 14 - size);
    const { clientWidth, clientHeight } = document.documentElement;
    tooltip.style.translate = `${place(event.clientX, tooltip.offsetWidth, clientWidth)}px ${place(event.clientY, tooltip.offsetHeight, clientHeight)}px`;
  };
  charts.addEventListener("pointermove", show);
  charts.addEventListener("pointerdown", show);
  // A finger leaves as soon as it is lifted, which is before the tooltip has been read.
  charts.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hide());
  addEventListener("scroll", hide, { passive: true });
}
