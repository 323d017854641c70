// A card shows one chart, or what is wrong with it.

import { controlsFor, isLegendBound } from "./controls.js";
import { element } from "./dom.js";

// A chart may be shrunk this far to fit. Beyond that its text gets too small, so it is laid out again for the room.
const leastScale = 0.85;

function problemList(problems) {
  return element("ul", { class: "problems" }, ...problems.map((p) => {
    const place = [p.file, p.line, p.column].filter(Boolean).join(":");
    return element("li", {},
      element("strong", {}, p.message),
      p.hint && element("p", {}, p.hint),
      element("code", {}, [place, p.pointer, p.code].filter(Boolean).join(" · ")));
  }));
}

function backgroundOf(svg) {
  return svg.querySelector(":scope > rect")?.getAttribute("fill") ?? "";
}

function isLight(colour) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  const [r, g, b, alpha] = pen.getImageData(0, 0, 1, 1).data;
  return alpha > 127 && 0.3 * r + 0.59 * g + 0.11 * b > 140;
}

export class Card {
  #page; #path; #description; #links; #figure; #warnings; #form; #reset;
  #values = new Map(); // the text of each parameter that the reader has set
  #params = []; #declared;
  #naturalWidth = 0;
  #shown; // the text of the picture, or of the error
  #busy = false; #again = false; #retry;
  query; // with which the picture was fetched

  constructor(name, page) {
    this.#page = page;
    this.#path = "charts/" + name.split("/").map(encodeURIComponent).join("/");
    this.query = String(page.query());
    this.#description = element("p");
    this.#links = ["svg", "png", "pdf", "csv", "json"].map((format) =>
      element("a", { "data-format": format, download: `${name.split("/").pop()}.${format}`, title: `Download as ${format.toUpperCase()}` }, format.toUpperCase()));
    this.#figure = element("figure");
    this.#warnings = element("details", { hidden: "" });
    this.#form = element("form");
    this.#reset = element("button", { type: "button" }, "Reset");
    this.element = element("article", { "data-chart": name },
      element("header", {}, element("h2", {}, name), element("nav", { "aria-label": `Download ${name}` }, ...this.#links), this.#description),
      this.#figure, this.#warnings, this.#form);

    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#reset.addEventListener("click", () => this.#startControls());
    this.#figure.addEventListener("click", (event) => this.#pickFromLegend(event.target));
  }

  remove() {
    clearTimeout(this.#retry);
    this.element.remove();
  }

  // describe takes the chart's entry in the list. A broken spec has no parameters, and must not lose what the reader has set.
  describe({ description, params, broken }) {
    if (broken && this.#declared) return;
    this.#description.textContent = description ?? "";
    if (JSON.stringify(params) === this.#declared) return;
    this.#declared = JSON.stringify(params);
    this.#params = params;
    this.#figure.toggleAttribute("data-legend", params.some(isLegendBound));
    this.#startControls();
  }

  #startControls() {
    this.#values.clear();
    this.#form.replaceChildren(...this.#params.flatMap((param) => controlsFor(param, (text) => this.#set(param.name, text))));
    this.refresh();
  }

  #set(name, text) {
    this.#values.set(name, text);
    this.#form.append(this.#reset);
    this.refresh();
  }

  #pickFromLegend(target) {
    const label = target.closest(".role-legend-label [data-params]");
    if (!label) return;
    // In a list, a null is selected like any other value.
    const picked = `[${label.dataset.value}]`;
    // One that the server has fixed for this reader is not among the card's.
    const names = JSON.parse(label.dataset.params).filter((name) => this.#params.some((param) => param.name === name));
    for (const name of names) this.#set(name, this.#values.get(name) === picked ? "null" : picked);
  }

  // restart draws the chart again for the page's colours.
  restart() {
    this.#shown = null;
    this.refresh();
  }

  refit() {
    const fitted = new URLSearchParams(this.query).get("width");
    if (fitted ? +fitted !== this.#page.room() : this.#naturalWidth * leastScale > this.#page.room()) this.refresh();
  }

  // refresh keeps one request under way, and the next after it. So a slider that is dragged keeps the chart moving, and ends on its last value.
  // The picture fades meanwhile only if the reader asked for another, or one with live data would keep blinking.
  async refresh({ asked = true } = {}) {
    if (asked) this.#figure.toggleAttribute("data-outdated", true);
    this.#again = true;
    if (this.#busy) return;
    this.#busy = true;
    this.#figure.setAttribute("aria-busy", true);
    while (this.#again) {
      this.#again = false;
      clearTimeout(this.#retry);
      this.#show(await this.#fetchBest());
    }
    this.#busy = false;
    this.#figure.setAttribute("aria-busy", false);
    this.#figure.removeAttribute("data-outdated");
  }

  #withParams(query) {
    for (const [name, text] of this.#values) query.set(`p.${name}`, text);
    return query;
  }

  // fetchBest tries the page's colours and the spec's own size first.
  async #fetchBest() {
    let result = await this.#fetch(this.#withParams(this.#page.query()));
    // A spec that asks for a light background would get white labels on it.
    if (result.svg && this.#page.dark && isLight(backgroundOf(result.svg))) result = await this.#fetch(this.#withParams(this.#page.query(false)));
    this.#naturalWidth = +result.svg?.getAttribute("width");
    const room = this.#page.room();
    if (this.#naturalWidth * leastScale > room) {
      const query = new URLSearchParams(result.query);
      query.set("width", room);
      const fitted = await this.#fetch(query);
      if (fitted.svg && fitted.warnings === result.warnings) return fitted;
    }
    return result;
  }

  async #fetch(query) {
    try {
      const response = await fetch(`${this.#path}.svg?${query}`);
      const result = { query, status: response.status, text: await response.text(), warnings: response.headers.get("Prism-Warnings") };
      if (!response.ok) return { ...result, problems: JSON.parse(result.text) };
      const svg = new DOMParser().parseFromString(result.text, "image/svg+xml").documentElement;
      if (svg instanceof SVGSVGElement) return { ...result, svg };
    } catch {
      // The server is out of reach, or something else has answered for it.
    }
    return { query, status: 502, text: "", problems: [{ message: "The server cannot be reached." }] };
  }

  #show({ query, status, text, warnings, svg, problems }) {
    if (this.query !== String(query)) this.#page.queryChanged();
    this.query = String(query);
    const params = String(this.#withParams(new URLSearchParams()));
    for (const link of this.#links) link.href = `${this.#path}.${link.dataset.format}${params && "?"}${params}`;
    if (status >= 500 && this.element.isConnected) this.#retry = setTimeout(() => this.refresh({ asked: false }), status === 503 ? 1000 : 5000);
    if (status === 503) return; // the picture stays, for the moment that the server asks for

    const noted = JSON.parse(warnings ?? "[]");
    this.#warnings.hidden = noted.length === 0;
    this.#warnings.replaceChildren(element("summary", {}, noted.length === 1 ? "1 warning" : `${noted.length} warnings`), problemList(noted));
    if (text === this.#shown) return;
    this.#shown = text;
    // A card keeps its width while its spec is broken, so that the others stay where they are.
    this.element.style.flexBasis = svg ? "" : `${Math.max(this.element.querySelector("svg")?.width.baseVal.value + 26 || 0, 420)}px`;
    this.#figure.replaceChildren(svg ?? problemList(problems));
    this.#figure.style.background = svg ? backgroundOf(svg) : "";
    this.#figure.toggleAttribute("data-dark", query.has("theme"));
  }
}
