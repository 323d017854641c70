// The page: the list of charts, the stream of their changes, signing in, and light or dark.

import { Card } from "./card.js";
import { debounced } from "./dom.js";
import { showTooltips } from "./tooltip.js";

const [main, status, notice, scheme, signIn] = ["main", "p#status", "p#notice", "select#scheme", "form#sign-in"].map((s) => document.querySelector(s));
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const cards = new Map();
const versions = new Map();
const heard = new Set(); // the charts that the present stream knows of
let stream, retry;

const page = {
  dark: false,
  // room is the widest that a chart can be shown.
  room() {
    const style = getComputedStyle(main);
    return Math.floor(main.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) - (innerWidth > 600 ? 26 : 14));
  },
  query(dark = page.dark) {
    return new URLSearchParams(dark ? { hover: true, theme: "dark" } : { hover: true });
  },
  queryChanged: debounced(400, () => stream && listen()),
};

function say(text) {
  notice.textContent = text;
  notice.hidden = !text;
}

function setStatus(text) {
  status.textContent = text;
  status.toggleAttribute("data-live", text === "Live");
}

function showCharts(charts) {
  const listed = new Set(charts.map((chart) => chart.name));
  for (const [name, card] of cards) {
    if (!listed.has(name)) {
      card.remove();
      cards.delete(name);
    }
  }
  charts.forEach((chart, i) => {
    if (!cards.has(chart.name)) cards.set(chart.name, new Card(chart.name, page));
    const card = cards.get(chart.name);
    // Moving a card that is in place would take the focus from its controls.
    if (main.children[i] !== card.element) main.insertBefore(card.element, main.children[i] ?? null);
    card.describe(chart);
  });
}

// load fetches the list of charts, and then listens unless the page does already.
async function load() {
  clearTimeout(retry);
  let response, answer;
  try {
    response = await fetch("charts");
    answer = await response.json();
  } catch {
    return lost();
  }
  if (response.status >= 500) return lost();
  signIn.hidden = !response.headers.has("WWW-Authenticate");
  showCharts(response.ok ? answer : []);
  if (!response.ok) {
    hangUp("");
    say(signIn.hidden ? answer[0].message : "");
    return signIn.elements.token.focus();
  }
  say(answer.length ? "" : "There are no charts yet. Put a spec named NAME.vl.json or NAME.vl.yaml in the folder, and it will appear here.");
  if (!stream && !document.hidden) listen();
  doubtUnheard();
}

const loadSoon = debounced(100, load);

// A stream cannot report the end of a chart that it never saw, so the list is asked again about those.
const doubtUnheard = debounced(2000, () => stream && [...cards.keys()].some((name) => !heard.has(name)) && load());

function listen() {
  stream?.close();
  heard.clear();
  doubtUnheard();
  const query = page.query();
  const common = String(query);
  for (const [name, card] of cards) {
    if (card.query !== common) query.append("chart", `${name}?${card.query}`);
  }
  stream = new EventSource(`events?${query}`);
  stream.onopen = () => setStatus("Live");
  stream.onerror = lost;
  stream.addEventListener("chart", (event) => {
    const { name, version } = JSON.parse(event.data);
    if (version) heard.add(name);
    else heard.delete(name);
    if (versions.get(name) === version && cards.has(name) === Boolean(version)) return;
    versions.set(name, version);
    if (version) cards.get(name)?.refresh({ asked: false });
    loadSoon();
  });
}

function hangUp(why) {
  stream?.close();
  stream = null;
  setStatus(why);
}

// lost starts again from the list, which says whether the server has gone or wants a token.
function lost() {
  hangUp("Reconnecting");
  clearTimeout(retry);
  retry = setTimeout(load, 2000);
}

async function startSession(token) {
  const response = await fetch("session", { method: "POST", headers: { Authorization: `Bearer ${token.trim()}` } }).catch(() => null);
  signIn.querySelector("p").textContent = response?.ok ? "" : response?.status === 401 ? "That is not the token." : "Signing in failed. Try again.";
  signIn.reset();
  await load();
}

function applyScheme() {
  page.dark = scheme.value ? scheme.value === "dark" : prefersDark.matches;
  document.documentElement.dataset.scheme = page.dark ? "dark" : "light";
  for (const card of cards.values()) card.restart();
}

// remembered reads or writes the choice of colours. A browser may forbid both.
function remembered(choice) {
  try {
    if (choice !== undefined) localStorage.setItem("prism-scheme", choice);
    return localStorage.getItem("prism-scheme") ?? "";
  } catch {
    return "";
  }
}

scheme.value = remembered();
scheme.addEventListener("change", () => {
  remembered(scheme.value);
  applyScheme();
});
prefersDark.addEventListener("change", applyScheme);
applyScheme();
showTooltips(main, document.querySelector("dl#tooltip"));

addEventListener("resize", debounced(200, () => cards.forEach((card) => card.refit())));
// A browser allows a site six connections, so a tab that is out of sight gives its own up.
document.addEventListener("visibilitychange", () => (document.hidden ? hangUp("Paused") : load()));
signIn.addEventListener("submit", (event) => {
  event.preventDefault();
  startSession(signIn.elements.token.value);
});

// A link may carry the token after #, which a browser does not send. It is kept out of the history.
const linked = /^#token=(.+)/.exec(location.hash);
if (linked) {
  history.replaceState(null, "", location.pathname + location.search);
  startSession(decodeURIComponent(linked[1]));
} else {
  load();
}
