// The ranking: the way in to every player.

import { counted, el, named, percent, plain, quiet } from "./parts.js";
import * as w from "./widgets.js";

const PAGE = 50;

export async function rankingView(values) {
  const top = Number(values.top) || PAGE;
  const { players, count, by, currency, currencies, notes, warnings } = await w.get("players", { ...values, top });
  const sorts = (title, key) =>
    w.link(key === by ? el("b", `${title} ${values.worst ? "▴" : "▾"}`) : title, "players", { ...values, by: key, worst: key === by && !values.worst && 1 });
  const hands = (row, content, more) => w.link(content, "hands", { player: row.id, currency: currencies.length > 1 && (row.currency ?? "none"), ...more });
  const figure = (row, key) => hands(row, percent(row[key]), { stat: key, took: "yes" });
  const { owner } = w.archive;
  return [
    el("div.heading", el("h2", "Players"), el("div.actions", owner && w.buttonLink("My biggest losses", "hands", { player: owner, sort: "net" }), w.buttonLink("The pool", "player", { name: w.POOL }))),
    w.form(
      "players",
      { by: values.by, worst: values.worst },
      w.field("Name", w.input("find", values.find, "Part of a name"), "long"),
      w.field("At least", w.select("least", values.least, [["", "any hands"], ...[100, 500, 2000].map((n) => [n, `${plain(n)} hands`])])),
      currencies.length > 1 && w.field("Currency", w.select("currency", currency, currencies.map((one) => [one ?? "none", w.currencyName(one)]))),
      el("button", "Find"),
    ),
    warnings.map((text) => el("p.quiet.caution", text)),
    w.sheet(
      null,
      players.length
        ? w.table(
            [
              ["Player", (row) => [w.link(named(row.player), "player", { name: row.id }), row.id === owner && el("span.badge", "you"), row.cloned && el("span.badge", "clone")], "text.who"],
              [sorts("Hands", "hands"), (row) => hands(row, plain(row.hands))],
              [sorts("Won", "earnings"), (row) => hands(row, w.money(row.earnings, row.currency), { sort: "pot" }), "wide"],
              [sorts("bb/100", "bb_per_100"), (row) => hands(row, w.gain(row.bb_per_100), { sort: row.bb_per_100 < 0 ? "net" : "won" })],
              ["95% interval", (row) => el("small", w.between(row.interval)), "wide"],
              [sorts("Estimate", "estimate"), (row) => w.gain(row.estimate)],
              [sorts("VPIP", "vpip"), (row) => figure(row, "vpip"), "wide"],
              [sorts("PFR", "pfr"), (row) => figure(row, "pfr"), "wide"],
              ["Verdict", (row) => el("small", row.verdict), "text.wide"],
            ],
            players,
          )
        : quiet("Nobody is listed."),
      count > players.length && el("p.more", w.buttonLink(`Show more of ${counted(count, "player")}`, "players", { ...values, top: 2 * top })),
      quiet("The estimate, in bb/100, is the rate to expect from the record, the style and the games played. ", notes.join(" ")),
    ),
  ];
}
