// Finding hands: the search's fields, what was done next in the hands found, how they ended, and the list.

import { KINDS, ROUNDS, bar, counted, el, named, percent, plain, quiet, set, smallCards } from "./parts.js";
import * as w from "./widgets.js";

const PAGE = 10;
const SORTS = [["time", "Latest"], ["net", "Biggest losses"], ["won", "Wins"], ["pot", "Pots"]];
const MOVES = { fold: "Fold", check: "Check", call: "Call", bet: "Bet", raise: "Raise" };
const ENDINGS = Object.fromEntries([...ROUNDS.map((round, at) => [round.toLowerCase(), at ? `On the ${round.toLowerCase()}` : "Before the flop"]), ["showdown", "At a showdown"]]);

const whose = (name) => (name === w.POOL ? "The pool" : name === "the owners" ? "The logs' owners" : named(name));

// `values` is the search that found them. Each figure leads to its own hands.
export function nextMoves({ next }, values) {
  return next.slice(0, 4).map(({ position, who, count, moves }) => {
    const rows = moves.map(({ kind, count: made, then }) =>
      bar(KINDS[kind], w.link([MOVES[kind], el("small", ` ${plain(made)}`)], "hands", { ...values, then }), percent(made / count), made / count),
    );
    return el("div.next", el("h4", el("span", whose(who), position && ` in ${position}`), el("small", counted(count, "time"))), el("ul.bars", rows));
  });
}

function endings({ count, ended }, values) {
  const rows = Object.entries(ended).filter(([, hands]) => hands).map(([ending, hands]) =>
    bar("fold", w.link([ENDINGS[ending], el("small", ` ${plain(hands)}`)], "hands", { ...values, ending }), percent(hands / count), hands / count),
  );
  return el("ul.bars", rows);
}

export function handList(hands) {
  const rows = hands.map((hand) => {
    const row = el(
      "a.hand",
      el("span.held", hand.cards.length ? smallCards(hand.cards) : el("small", "not seen")),
      el("span.whose", el("span.name", named(hand.player)), el("small", `${hand.position} · `, el("time", w.when(hand.time).slice(0, 10)), el("span.wide", w.when(hand.time).slice(10)))),
      el("span.played", smallCards(hand.board), el("code", hand.straddle && "(straddled) ", hand.line)),
      el("span.result", el("b", w.gain(hand.net_bb), hand.net_bb !== null && " bb"), el("small", w.money(hand.net, hand.currency))),
    );
    return el("li", set(row, { href: w.address("hand", { key: hand.key, seat: hand.seat }) }), set(w.drillLink(hand.drill ?? { hand: hand.key, seat: hand.seat }), hand.decided ? {} : { inert: true }));
  });
  return el("ol.hands", rows);
}

// Filters that have no field are shown as chips, which a click removes.
function chips(values) {
  const label = w.archive.statistics[values.stat];
  const texts = {
    stat: `${label}: ${{ yes: "did", no: "did not" }[values.took] ?? "had the chance"}`,
    since: `From ${w.when(values.since)}`,
    until: `To ${w.when(values.until)}`,
    currency: w.currencyName(values.currency === "none" ? null : values.currency),
    heads_up: values.heads_up === "yes" ? "Heads-up" : "Three or more players",
    ending: `Ended ${ENDINGS[values.ending]?.toLowerCase()}`,
    then: `Next: ${values.then?.replace(/:\d:/, " ")}`,
  };
  const shown = Object.keys(texts).filter((key) => values[key]);
  return shown.length > 0 && el("nav.pills", shown.map((key) => w.link(`${texts[key]} ✕`, "hands", { ...values, [key]: "" })));
}

async function results(values) {
  const top = Number(values.top) || PAGE;
  const found = await w.get("hands", { ...values, top });
  const { count, hands, result } = found;
  const { other, ...spot } = found.spot ?? {};
  if (!count) return w.sheet(null, el("p", "No hand fits."), quiet("A size may be a span, as b25-40%, and a move with no size matches any."));
  const kept = { ...values, top: "" };
  const totals = result && [
    w.tile("Won", [w.gain(result.net_bb), " bb"], Object.entries(result.net).map(([currency, net]) => w.money(net, currency || null)).join(", ")),
    w.tile("A hand", [w.gain(result.mean, 2), " bb"], result.interval && `95%: ${w.between(result.interval, 2)}`),
  ];
  const opposed = result && Object.values(result.net).every((net) => net * result.net_bb < 0);
  return el(
    "div.columns",
    w.sheet(
      null,
      el("div.heading", el("h3", counted(count, "hand")), w.tabs("hands", kept, "sort", values.sort || "time", SORTS)),
      handList(hands),
      count > hands.length && el("p.more", w.buttonLink("Show more", "hands", { ...values, top: 3 * top })),
    ),
    el(
      "div.summary",
      found.next.length > 0 && w.sheet(values.line ? "What was done next" : "The first move", nextMoves(found, kept), found.spot && el("div.actions", w.drillLinks(spot, other), w.buttonLink("Open the spot", "spot", { ...spot, position: "" }))),
      w.sheet("How they ended", endings(found, kept), result && [el("h4", whose(result.who), el("small", counted(result.hands, "hand"))), el("div.tiles", totals), opposed && quiet("The signs differ because the stakes did.")]),
    ),
  );
}

export function searchView(values) {
  const any = (options) => [["", "Any"], ...options];
  const { owner, positions, textures, site } = w.archive;
  const short = (id) => (id?.startsWith(`${site}/`) && w.nameOf(id) !== w.POOL ? w.nameOf(id) : id);
  return [
    w.form(
      "hands",
      { ...values, top: "", then: "", exact: "" },
      w.field("Player", w.input("player", short(values.player), owner ? `${w.nameOf(owner)}, or pool` : "Anyone")),
      w.field("Against", w.input("vs", short(values.vs), "Anyone")),
      w.field("Line", w.input("line", values.line, "BTN r BB c / x b25-40%"), "long"),
      w.field("Position", w.select("position", values.position, any(positions)), "short"),
      w.field("Cards", w.input("cards", values.cards, "QQ+, AK")),
      w.field("Flop", w.select("texture", values.texture, any(textures)), "short"),
      w.field("Hand id", w.input("id", values.id)),
      el("button", "Search"),
    ),
    chips(values),
    w.later(results(values), "Searching…"),
  ];
}
