// The replayer: a real hand, a move at a time, with the opponents' ranges and the value of the player's own moves.

import { drawAction, drawFelt } from "./felt.js";
import { rangeGrid } from "./grids.js";
import { ROUNDS, el, fill, moveText, named, percent, plain, query, quiet, set, signed, smallCards, tone, unit } from "./parts.js";
import { situation } from "./review.js";
import { valueBars, valuesNote, verdict } from "./values.js";
import * as w from "./widgets.js";

const withId = (selector, id, ...children) => set(el(selector, children), { id });
const MODELS = { own: "by their clone", pool: "as the pool would play", typical: "as a sound player would play" };

const guess = () => quiet("These values are against a sound player. For the people in these logs, ", w.link("train their clones", "clones"), ".");

export async function replayView(values) {
  const which = { key: values.key, seat: values.seat };
  const state = await w.get("hand", which);
  const { hand, names, ids, decisions } = state;
  const own = hand.order.indexOf(0);
  const end = hand.frames.length;
  // The last moment, `end`, shows the result.
  let at = Math.min(Math.max(Math.floor(Number(values.at ?? (decisions.find(({ step }) => String(step) === values.step) ?? decisions[0])?.frame)) || 0, 0), end);
  let ranges = null;
  let priced = null;

  const [prompt, analysis, choices] = [set(withId("p", "prompt"), { role: "status" }), el("section.panel"), el("nav.pills.choices")];
  const action = set(withId("section.panel.steps", "action"), { hidden: true });
  const drill = w.drillLink({});
  const spot = w.buttonLink("Open the spot", "spot");
  const step = (text, ariaLabel, to) => set(el("button", text), { ariaLabel, onclick: () => go(to()) });
  const steps = [step("⇤", "Start", () => 0), step("‹", "Back", () => at - 1), step("›", "Forward", () => at + 1), step("⇥", "Result", () => end)];
  const felt = withId("div", "felt", el("div.cloth"), el("div.middle", withId("p", "pot"), withId("div", "board")), withId("div", "seats"));
  const tabs = Object.entries({ Analysis: analysis, Action: action }).map(([title, panel]) =>
    set(el("button", title), {
      ariaPressed: String(panel === analysis),
      onclick: ({ target }) => {
        for (const tab of tabs) tab.ariaPressed = String(tab === target);
        for (const one of [analysis, action]) one.hidden = one !== panel;
      },
    }),
  );

  function ownMove() {
    const decision = decisions.findLast(({ frame }) => frame <= at);
    if (!decision) return null;
    const found = priced?.decisions?.[decisions.indexOf(decision)];
    const body = found ? [valueBars(found.moves), verdict(found), priced.guessed && guess()] : [el("p", "▸ ", moveText(decision.moves[0])), quiet(priced ? priced.note : "Working out the values…")];
    return el("div.choice", el("h3", named(names[0]), decision.frame === at ? " to act" : "'s last move"), situation(decision), body);
  }

  function opponents() {
    if (!ranges) return quiet("Working out the ranges…");
    if (ranges.error) return quiet(ranges.error);
    const frame = Math.min(at, end - 1);
    const live = ranges.opponents.filter(({ seat }) => !hand.frames[frame].folded[seat] || (at === end && seat === ranges.last_out));
    const known = live.flatMap((one) => {
      const range = one.ranges.findLast((range) => range.frame <= frame);
      return range ? [[one, range]] : [];
    });
    if (!known.length) return quiet("A range is shown for each opponent who has acted and is still in.");
    return known.map(([{ seat, model, held }, range]) => {
      const place = hand.order[seat];
      const facts = el(
        "dl.facts",
        range.equity !== null && [el("dt", named(names[0]), "'s equity against them"), el("dd", `${Math.round(100 * range.equity)}%`)],
        range.kinds.map(([kind, share]) => [el("dt", kind), el("dd", percent(share))]),
      );
      const title = el("h4", ids[place] ? w.playerLink(ids[place]) : named(names[place]), hand.positions[seat], el("small", MODELS[model]));
      return el("div.decision.range", title, el("div.numbers", facts), rangeGrid(range.grid, at === end ? held : null));
    });
  }

  function said() {
    if (at === end) {
      const net = hand.result.nets[own];
      if (net === null) return "The log does not give the result.";
      return el(`b.${tone(net)}`, named(names[0]), ` ${signed(net)} bb (${w.money(state.net, state.currency)})`);
    }
    const { action, round, board, made } = hand.frames[at];
    const last = action ? [named(names[hand.order[action.seat]]), `: ${moveText(action)}.`] : round ? [`${ROUNDS[round]} `, smallCards(board)] : "The blinds are in.";
    return [last, made && el("small", " ", named(names[0]), `: ${made.toLowerCase()}`)];
  }

  function draw() {
    if (!felt.isConnected) return;
    unit.bigBlind = state.big_blind;
    const frame = Math.min(at, end - 1);
    drawFelt(state, frame, at === end ? hand.result : null);
    drawAction(state, frame, hand.result, go);
    fill(prompt, said());
    steps.forEach((button, n) => (button.disabled = n < 2 ? at === 0 : at === end));
    const chips = decisions.map((decision, n) => {
      const found = priced?.decisions?.[n];
      const text = [el("small", ROUNDS[decision.round]), ` ${moveText(decision.moves[0])}`, found?.clear && el("b.down", ` −${plain(found.cost, 1)}`)];
      return set(el("button", text), { onclick: () => go(decision.frame), ariaCurrent: String(decision.frame === at) });
    });
    fill(choices, chips);
    const current = choices.querySelector("[aria-current=true]");
    if (current) choices.scrollLeft += current.getBoundingClientRect().left - choices.getBoundingClientRect().left - 40;
    const decision = decisions.findLast(({ frame }) => frame <= at) ?? decisions[0];
    drill.hidden = !decision;
    spot.hidden = !decision?.spot;
    drill.href = `table?${query({ hand: values.key, seat: own, step: decision?.step })}`;
    spot.href = w.address("spot", decision?.spot ?? {});
    fill(analysis, el("p.quiet.facts-line", state.title), ownMove(), opponents(), valuesNote());
  }

  function go(to) {
    at = Math.min(Math.max(to, 0), end);
    history.replaceState(null, "", w.address("hand", { ...which, at }));
    draw();
  }

  function onKey(event) {
    if (!felt.isConnected) return removeEventListener("keydown", onKey);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: end }[event.key];
    if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(to);
  }

  addEventListener("keydown", onKey);
  setTimeout(async () => {
    draw();
    ranges = await w.get("hand/ranges", which).catch((error) => ({ error: error.message }));
    draw();
    if (felt.isConnected) priced = await w.get("hand/values", which).catch((error) => ({ note: error.message }));
    draw();
  });
  return [
    el("section.game", felt, withId("div.replaying", "controls", prompt, choices, el("div.moves", steps, spot, drill))),
    el("aside", el("nav.tabs", tabs), analysis, action),
  ];
}
