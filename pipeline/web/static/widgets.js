// What the views of the study page share.

import { ask, el, fill, named, percent, plain, query, quiet, set, tone, wait, withSign } from "./parts.js";

// What the server says of the archive as a whole. It is filled in before any view is drawn.
export const archive = {};
export const POOL = "pool";
export const SEATS = [2, 3, 4, 5, 6, 7, 8, 9, 10];

export const address = (view, values = {}) => `#/${view}${query(values) && "?"}${query(values)}`;
export const link = (content, view, values) => set(el("a", content), { href: address(view, values) });
export const buttonLink = (content, view, values) => set(link(content, view, values), { className: "button" });
export const drillLink = (values, text = "Drill this") => set(el("a.button.drill", text), { href: `table?${query(values)}` });
// A spot is drilled as the one to act, or as the `other`, whose move led to it.
export const drillLinks = (values, other) => [
  drillLink(values, other ? `Drill this as ${values.position}` : undefined),
  other && drillLink({ ...values, ...other }, `Drill as ${other.position}`),
];
export const get = (path, values = {}) => ask(`study/${path}?${query(values)}`);

// A player's id is SITE/NAME.
export const nameOf = (id) => (id === POOL ? "The pool" : id.slice(id.indexOf("/") + 1));
export const playerLink = (id) => link(named(nameOf(id)), "player", { name: id });

// The later lines of a message point at a place in what was typed, so they need letters of one width.
export function problem(message) {
  const [cause, ...pointer] = message.split("\n");
  return set(el("p.problem", cause, pointer.length > 0 && el("code", pointer.join("\n"))), { role: "alert" });
}

// A box that says that it is waiting, and then holds the content or the error. `work` may be a function of the box.
export function later(work, waiting = "Loading…") {
  const box = set(el("div", el("p.quiet.waiting", waiting)), { ariaBusy: "true" });
  Promise.resolve(typeof work === "function" ? work(box) : work)
    .catch((error) => problem(error.message))
    .then((content) => {
      fill(box, content);
      box.ariaBusy = null;
    });
  return box;
}

// Asks until a long job has its result, and shows its progress in the box. It gives up when the box leaves the page.
export async function finished(box, path, values) {
  for (;;) {
    const reply = await get(path, values);
    if (!reply.progress) return reply;
    const { title, share } = reply.progress;
    const meter = share === null ? el("progress") : set(el("progress"), { value: share });
    fill(box, el("p.progress", el("span", `${title}${share === null ? "…" : `: ${percent(Math.round(100 * share) / 100)}`}`), meter), quiet("You can leave this page: the work goes on."));
    await wait(400);
    if (!box.isConnected) return new Promise(() => {});
  }
}

export const sheet = (title, ...content) => el("section.sheet", title && el("h3", title), content);
export const tile = (label, figure, under) => el("div.tile", el("small", label), el("b", figure), under && el("small", under));
export const gain = (value, digits = 1) => el(`span.${tone(value)}`, withSign(value, digits));
export const between = (interval, digits = 0) => (interval ? interval.map((end) => withSign(end, digits)).join(" to ") : "–");
export const when = (time) => time?.slice(0, 16).replace("T", " ") ?? "undated";

const SYMBOLS = { USD: "$", EUR: "€", GBP: "£" };
export const currencyName = (currency) => ({ play: "play money", chips: "tournament chips" })[currency] ?? currency ?? "no stated currency";

export function money(value, currency) {
  if (value === null) return "–";
  const chips = currency === "play" || currency === "chips";
  const text = withSign(value, chips && Number.isInteger(value) ? 0 : 2);
  return SYMBOLS[currency] ? text.replace(/\d/, (digit) => SYMBOLS[currency] + digit) : `${text} ${chips ? "chips" : (currency ?? "units")}`;
}

// Each column is [heading, cell of a row, classes]. `text` is aligned left, and `wide` is left out on a phone.
export function table(columns, rows) {
  const shown = columns.filter(Boolean);
  const head = el("tr", shown.map(([title, , classes = ""]) => el(`th.${classes}`, title)));
  const body = rows.map((row) => el("tr", shown.map(([, cell, classes = ""]) => el(`td.${classes}`, cell(row)))));
  return el("div.scroll", el("table.data", el("thead", head), el("tbody", body)));
}

export const field = (label, control, classes = "") => el(`label.field.${classes}`, el("small", label), control);
export const input = (name, value, placeholder = "") =>
  set(el("input"), { name, value: value ?? "", placeholder, autocomplete: "off", autocapitalize: "off", spellcheck: false });

// Options are [value, text], or both in one.
export function select(name, value, options) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  if (value && !pairs.some(([known]) => String(known) === String(value))) pairs.push([value, value]);
  return set(el("select", pairs.map(([key, text]) => new Option(text, key, false, String(key) === String(value ?? "")))), { name });
}

// A form that goes to a view, with its fields added to the `kept` values. A choice from a list is sent at once.
export function form(view, kept, ...content) {
  const node = el("form.filters", content);
  const go = (event) => {
    event.preventDefault();
    location.hash = address(view, { ...kept, ...Object.fromEntries(new FormData(node)) });
  };
  return set(node, { onsubmit: go, onchange: (event) => event.target.matches("select") && go(event) });
}

export const tabs = (view, values, key, chosen, options) =>
  el("nav.pills", options.map(([value, text]) => set(link(text, view, { ...values, [key]: value }), { ariaCurrent: String(value === chosen) })));

// Who stands for a player in ranges and values, when it is not their own clone.
export const standIn = ({ id, model }) =>
  model !== "own" &&
  quiet(
    id === POOL ? "The pool" : named(nameOf(id)),
    ` has no clone, so this is ${model === "pool" ? "the pool's play" : "a sound player's play"}. `,
    link("Train one", "clones", { choose: id }),
  );

export const handsLink = (count, values) => link(plain(count), "hands", values);
