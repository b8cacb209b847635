// One player, or the pool: results, statistics, ranges and leaks. Each figure leads to the hands behind it.

import { movesGrid, movesLegend } from "./grids.js";
import { counted, el, named, percent, plain, quiet, set, smallCards, withSign } from "./parts.js";
import { handList } from "./search.js";
import * as w from "./widgets.js";

const SESSIONS = 20;

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Points are [hands, net, all-in adjusted net], in big blinds.
function curve(points) {
  const values = points.flatMap(([, ...won]) => won);
  const [low, high, hands] = [Math.min(0, ...values), Math.max(1, ...values), points.at(-1)[0] || 1];
  const y = (value) => (100 * (high - value)) / (high - low);
  const line = (at, name) => svg("polyline", { class: name, points: points.map((point) => `${(100 * point[0]) / hands},${y(point[at])}`).join(" ") });
  const ticks = [high, 0, low].filter((value) => !value || Math.abs(y(value) - y(0)) > 8).map((value) => {
    const tick = el(`span.tick.${value ? "" : "zero"}`, el("small", withSign(value, 0)));
    tick.style.top = `${y(value)}%`;
    return tick;
  });
  const plot = el("div.plot", ticks, svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, line(2, "adjusted"), line(1, "won")));
  return [set(plot, { role: "img", ariaLabel: "Big blinds won over time" }), el("p.legend", el("span", el("i.won"), "Big blinds won"), el("span", el("i.adjusted"), "All-in adjusted"), el("span", counted(hands, "hand")))];
}

async function results(id, values) {
  const { currencies } = await w.get("player/results", { name: id });
  return currencies.map((found) => {
    const search = { player: id, currency: currencies.length > 1 && (found.currency ?? "none") };
    const columns = (first, more) => [
      first,
      ["Hands", (row) => w.handsLink(row.hands, { ...search, ...more(row) })],
      ["Won", (row) => w.link(w.money(row.net, found.currency), "hands", { ...search, ...more(row), sort: row.net < 0 ? "net" : "won" })],
      ["bb/100", (row) => w.gain(row.bb_per_100, 0)],
    ];
    const sessions = values.all ? found.sessions : found.sessions.slice(0, SESSIONS);
    const more = sessions.length < found.sessions.length && el("p.more", w.buttonLink(`All ${found.sessions.length} sessions`, "player", { ...values, all: 1 }));
    return [
      w.sheet(
        currencies.length > 1 && w.currencyName(found.currency),
        el(
          "div.tiles",
          w.tile("Hands", w.handsLink(found.hands, search)),
          w.tile("Won", w.link(w.money(found.net, found.currency), "hands", { ...search, sort: "pot" }), `${withSign(found.net_bb, 0)} bb`),
          w.tile("bb/100", w.gain(found.bb_per_100), `95%: ${w.between(found.interval)}`),
          w.tile("All-in adjusted", w.gain(found.all_in_bb_per_100), "bb/100"),
        ),
        curve(found.curve),
        el("div.actions", w.buttonLink("Biggest losses", "hands", { ...search, sort: "net" }), w.buttonLink("Biggest wins", "hands", { ...search, sort: "won" })),
      ),
      el(
        "div.halves",
        w.sheet("By session", w.table(columns(["Start", (row) => w.when(row.start), "text"], (row) => ({ since: row.start, until: row.end })), sessions), more),
        w.sheet("By position", w.table(columns(["Position", (row) => row.position, "text"], ({ position }) => ({ position, exact: "yes" })), found.positions)),
      ),
    ];
  });
}

const rate = (share) => (share === null ? "–" : `${(100 * share).toFixed(1)}%`);

async function statistics(id) {
  const { groups } = await w.get("player/statistics", { name: id });
  return groups.map(({ currency, rows }) => {
    const hands = (row, content, more) => w.link(content, "hands", { player: id, stat: row.key, currency: groups.length > 1 && (currency ?? "none"), ...more });
    const compared = id !== w.POOL;
    const columns = [
      ["Statistic", (row) => [row.label, row.gap && el("span.badge", row.gap)], "text"],
      ["Rate", (row) => hands(row, el("b", rate(row.value)), { took: "yes" })],
      ["95% interval", (row) => el("small", row.interval?.map(rate).join(" to ") ?? "–"), "wide"],
      ["Chances", (row) => hands(row, plain(row.opportunities))],
      compared && ["Pool", (row) => hands(row, rate(row.pool), { player: w.POOL, took: "yes" })],
    ];
    const note = compared && quiet("The pool is everyone else but the logs' owner, at the same table sizes. High and low mark the gaps that are too large for chance.");
    return el("div.slim", w.sheet(groups.length > 1 && w.currencyName(currency), w.table(columns, rows.filter((row) => row.opportunities)), note));
  });
}

const figure = (title, under, ...content) => el("figure", el("figcaption", el("b", title), el("small", under)), content);

async function realRanges(id) {
  const { positions, complete } = await w.get("player/cards", { name: id });
  if (!positions.length) return quiet("The logs show none of these cards.");
  const grids = positions.map((found) =>
    figure(found.position, counted(found.known, "hand"), movesGrid(found, (cards) => w.address("hands", { player: id, position: found.position, exact: "yes", cards }))),
  );
  const bias = "Only hands whose cards were seen are here, mostly at showdowns, so folds are missing and strong hands are too many.";
  return [quiet(complete ? "What was done before the flop with each hand." : bias, " Choose a cell for its hands."), el("div.grids", grids)];
}

const shares = (found) => ["shove", "raise", "call"].filter((kind) => found[kind] >= 0.005).map((kind) => `${kind} ${percent(found[kind])}`).join(" · ");

async function cloneRanges(id, values) {
  const found = await w.get("player/ranges", { name: id, seats: values.seats, situation: values.situation });
  const grids = found.ranges.map((range) =>
    figure(range.title, shares(range.shares), movesGrid(range), w.link("Open the spot", "spot", { ...range.spot, vs: id }), range.seen !== null && el("small", ` · ${counted(range.seen, "real decision")} like it`)),
  );
  return [
    w.form(
      "player",
      values,
      w.field("Seats", w.select("seats", found.seats, w.SEATS), "short"),
      w.field("Spot", w.select("situation", found.situation, found.situations), "short"),
    ),
    w.standIn({ id, model: found.model }),
    el("div.grids", grids),
  ];
}

const ranges = (id, values) => [
  movesLegend(),
  w.sheet("The clone's ranges", w.later(cloneRanges(id, values))),
  w.sheet("In the logs", w.later(realRanges(id))),
];

const trainFirst = (id) =>
  w.sheet(null, el("p", "Leaks are found by playing against a clone, and there is none of ", id === w.POOL ? "the pool" : named(w.nameOf(id)), " yet."), el("div.actions", w.buttonLink("Train one", "clones", { choose: id })));

const sentence = (text) => text[0].toUpperCase() + text.slice(1);

async function leaks(id, values, box) {
  const found = await w.finished(box, "player/leaks", { name: id, longer: values.longer, seats: values.seats });
  if (!found.leaks) return trainFirst(id);
  const cards = found.leaks.map((leak, at) =>
    w.sheet(
      null,
      el("div.heading", el("h3", `${at + 1}. ${sentence(leak.finding)}`, !leak.proven && el("span.badge", "unproven")), el("p.price", el("b.up", `${withSign(leak.bb_per_100)} bb/100`), el("small", ` 95%: ${w.between(leak.interval, 1)}`))),
      el("p.advice", sentence(leak.advice)),
      quiet(`It rests on ${counted(leak.seen, "real decision")}${leak.folded === null ? "" : `, with ${counted(leak.folded, "fold")}`}. The commonest line: `, el("code", leak.spot)),
      el("div.actions", w.drillLink(leak.drill), w.buttonLink("Open the spot", "spot", leak.open), w.buttonLink("All hands with this line", "hands", leak.search)),
      leak.examples.length > 0 && set(el("details.examples", el("summary", "Hands that show it"), handList(leak.examples)), { open: at === 0 }),
    ),
  );
  const further = el(
    "div.actions",
    !values.longer && w.buttonLink("Search three times as long", "player", { ...values, longer: 1 }),
    w.buttonLink("See the statistics", "player", { name: id, tab: "statistics" }),
  );
  const table = w.form("player", { name: id, tab: "leaks" }, w.field("Seats", w.select("seats", found.seats, w.SEATS), "short"));
  const basis = quiet(`A price is what one adjustment wins from a table of this clone, ${plain(found.stack)} bb deep. `, found.verdict);
  return [el("div.basis", table, basis), cards, (found.note || !cards.length) && w.sheet(null, !cards.length && el("p", "No leak was found that these hands make clear."), found.note && quiet(found.note), further)];
}

async function mistakes(id, values, box) {
  const { decisions, notes } = await w.finished(box, "player/mistakes", { name: id });
  const columns = [
    ["Hand", (row) => w.link([smallCards(row.cards), " ", row.round], "hand", { key: row.key, seat: row.seat, step: row.action }), "text"],
    ["Board", (row) => smallCards(row.board), "text.wide"],
    ["Played", (row) => row.played, "text.move"],
    ["Best", (row) => row.best, "text.move"],
    ["Cost, bb", (row) => w.gain(-row.cost)],
    ["", (row) => w.drillLink({ hand: row.key, seat: row.seat, step: row.action }), "wide"],
  ];
  return w.sheet("The costliest decisions", decisions.length ? w.table(columns, decisions) : quiet("No clear mistake was found."), notes.map((note) => quiet(note)));
}

const TABS = { results, statistics, ranges, leaks, mistakes };

export function playerView(values) {
  const id = values.name ?? w.POOL;
  const offered = Object.keys(TABS).filter((tab) => id !== w.POOL || !["results", "mistakes"].includes(tab));
  const tab = offered.includes(values.tab) ? values.tab : offered[0];
  const play = set(el("a.button", "Play against"), { href: `table?${new URLSearchParams({ vs: id })}` });
  const { owner } = w.archive;
  const met = owner && ![owner, w.POOL].includes(id) && w.buttonLink("My hands against", "hands", { player: owner, vs: id });
  return [
    el("div.heading", el("h2", named(w.nameOf(id))), el("div.actions", w.buttonLink("Hands", "hands", { player: id }), met, play)),
    w.tabs("player", { name: id }, "tab", tab, offered.map((key) => [key, key[0].toUpperCase() + key.slice(1)])),
    w.later((box) => TABS[tab](id, values, box)),
  ];
}
