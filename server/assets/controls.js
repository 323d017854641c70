// Controls are made from each parameter's "bind". They report their values as the text of a query.

import { element } from "./dom.js";

const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export const isLegendBound = ({ bind }) => bind === "legend" || (isObject(bind) && "legend" in bind);

// controlsFor returns the elements for one parameter. Legends and scales have none.
export function controlsFor(param, report) {
  const { name, value, bind, selection } = param;
  if (!isObject(bind) || isLegendBound(param)) return [];
  if (!selection) return [control(name, bind, value, (v) => report(textOf(v)))];

  const entry = Array.isArray(value) ? value[0] : value;
  const fields = Object.keys(bind).filter((key) => isObject(bind[key]));
  if (fields.length === 0) {
    return [control(name, bind, isObject(entry) ? Object.values(entry)[0] : entry, (v) => report(textOf(v)))];
  }
  // A selection has one input for each field, and selects nothing until they all have a value.
  const chosen = Object.fromEntries(fields.map((field) => [field, isObject(entry) ? entry[field] : entry]));
  return fields.map((field) => control(field, bind[field], chosen[field], (v) => {
    chosen[field] = v;
    report(Object.values(chosen).some((v) => v == null) ? "null" : JSON.stringify(chosen));
  }));
}

let groups = 0;

function control(name, bind, value, report) {
  const title = element("span", {}, bind.name ?? name);
  const options = Array.isArray(bind.options) ? bind.options : [];
  const label = (i) => String(bind.labels?.[i] ?? (options[i] === null ? "All" : textOf(options[i])));
  const chosen = options.findIndex((option) => JSON.stringify(option) === JSON.stringify(value ?? null));

  if (bind.input === "select") {
    const select = element("select", { name }, ...options.map((_, i) => element("option", {}, label(i))));
    select.selectedIndex = chosen;
    select.addEventListener("change", () => report(options[select.selectedIndex]));
    return element("label", {}, title, select);
  }
  if (bind.input === "radio") {
    const group = `group${groups++}`;
    return element("div", { role: "radiogroup", "aria-label": title.textContent }, title, ...options.map((option, i) => {
      const radio = element("input", { type: "radio", name: group, checked: i === chosen ? "" : null });
      radio.addEventListener("change", () => report(option));
      return element("label", {}, radio, label(i));
    }));
  }
  if (bind.input === "checkbox") {
    const box = element("input", { type: "checkbox", name, checked: value ? "" : null });
    box.addEventListener("change", () => report(box.checked));
    return element("label", {}, box, title);
  }
  return field(name, title, bind, value, report);
}

// Only these types and attributes reach the page, since a bind could also name an event handler, or an address to submit to.
const fieldTypes = ["range", "number", "search", "color", "date", "datetime-local", "month", "week", "time", "tel", "url", "email"];

function field(name, title, bind, value, report) {
  const type = fieldTypes.includes(bind.input) ? bind.input : "text";
  const numeric = type === "range" || type === "number";
  const input = element("input", { type, name, min: bind.min, max: bind.max, step: bind.step ?? stepFor(type, bind), placeholder: bind.placeholder });
  if (typeof value === "number" && (type === "date" || type === "month" || type === "datetime-local")) {
    input.valueAsNumber = type === "month" ? (new Date(value).getUTCFullYear() - 1970) * 12 + new Date(value).getUTCMonth() : value;
  } else if (value != null) {
    input.value = textOf(value);
  }
  const output = type === "range" && element("output", {}, value == null ? "–" : textOf(value));
  let timer;
  input.addEventListener("input", () => {
    if (output) output.value = input.value;
    clearTimeout(timer);
    // Half a number or half a date is not yet a value.
    if (input.value === "" && type !== "text" && type !== "search") return;
    timer = setTimeout(() => report(numeric ? input.valueAsNumber : input.value), bind.debounce ?? (output ? 0 : 200));
  });
  return element("label", {}, title, input, output);
}

// stepFor gives a slider with no step about a hundred of them.
function stepFor(type, { min = 0, max = 100 }) {
  if (type === "number") return "any";
  return type === "range" && max > min ? 10 ** Math.floor(Math.log10((max - min) / 30)) : null;
}
