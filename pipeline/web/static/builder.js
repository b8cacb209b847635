// The spot builder: click a line together, and see each player's range, what they do next, and the real hands like it.

import { movesGrid, movesLegend, rangeGrid } from "./grids.js";
import { KINDS, ROUNDS, bar, bb, card, counted, el, moveText, named, percent, quiet, set, smallCards, unit } from "./parts.js";
import { nextMoves } from "./search.js";
import { valueBars, valuesNote } from "./values.js";
import * as w from "./widgets.js";

const DECK = [..."shdc"].flatMap((suit) => [..."AKQJT98765432"].map((rank) => rank + suit));
const cardsIn = (text = "") => (text.replaceAll("10", "T").match(/[2-9tjqka][shdc]/gi) ?? []).map(([rank, suit]) => rank.toUpperCase() + suit.toLowerCase());

// Chooses `size` cards for a field of the address. The address changes once they are all chosen.
function picker(title, key, size, values, taken, open) {
  const given = cardsIn(values[key]).slice(0, size);
  let chosen = given.length < size ? given : [];
  const go = (cards) => (location.hash = w.address("spot", { ...values, [key]: cards.join("") }));
  const buttons = DECK.map((name) =>
    set(el("button", card(name)), {
      disabled: taken.includes(name),
      ariaPressed: String(chosen.includes(name)),
      onclick: ({ currentTarget }) => {
        chosen = chosen.includes(name) ? chosen.filter((one) => one !== name) : [...chosen, name];
        currentTarget.ariaPressed = String(chosen.includes(name));
        if (chosen.length === size) go(chosen);
      },
    }),
  );
  const random = () => {
    const left = DECK.filter((name) => !taken.includes(name) && !chosen.includes(name));
    go([...chosen, ...Array.from({ length: size - chosen.length }, () => left.splice(Math.random() * left.length, 1)[0])]);
  };
  const extras = el("div.actions", set(el("button", "Random"), { onclick: random }), given.length > 0 && set(el("button", "Clear"), { onclick: () => go([]) }));
  return set(el("details.picker", el("summary", title, smallCards(given)), el("div.deck", buttons), extras), { open });
}

function lineSoFar({ steps }, values) {
  const chips = steps.flatMap((step, at) => [
    step.round > (steps[at - 1]?.round ?? 0) && el("span", ROUNDS[step.round]),
    set(w.link([el("small", step.position), " ", moveText(step)], "spot", { ...values, line: step.before }), { title: "Go back to this move" }),
  ]);
  return steps.length > 0 && el("nav.pills.line", chips);
}

function options(spot, values) {
  if (!spot.actor) return el("p", "The betting is over. Choose a move above to go back to it.");
  const buttons = spot.options.map((move) => {
    const text = [moveText(move), move.share && !move.all_in && el("small", `\u00a0${percent(move.share)}`)];
    return set(w.link(text, "spot", { ...values, line: move.line }), { className: `button ${KINDS[move.kind]}` });
  });
  const price = spot.to_call ? `, ${bb(spot.to_call)} to call` : "";
  return [el("h3", `${spot.actor} to act `, el("small", `${ROUNDS[spot.round].toLowerCase()} · pot ${bb(spot.pot)} bb${price}`)), el("div.actions.options", buttons)];
}

async function answer(spot, values) {
  const found = await w.get("spot/answer", values);
  const likely = found.moves.filter((move) => move.share >= 0.005).map((move) => bar(KINDS[move.kind], moveText(move), percent(move.share), move.share));
  const valued = found.moves.filter((move) => move.ev !== null);
  const ranges = found.ranges.map(({ position, grid, kinds }) =>
    el("figure", el("figcaption", el("b", `${position}'s range`)), rangeGrid(grid), el("dl.facts.pairs", kinds.map(([kind, share]) => [el("dt", kind), el("dd", percent(share))]))),
  );
  const basis = found.seen !== null && quiet(`It rests on ${counted(found.seen, "real decision")} like this one.`);
  return [
    w.sheet(
      [`What ${spot.actor} does here `, found.model === "own" && el("small", "played by ", found.id === w.POOL ? "the pool" : named(w.nameOf(found.id)))],
      w.standIn(found),
      el("div.grids", el("figure", movesGrid(found.plan), movesLegend()), el("div", el("ul.bars", likely), basis)),
    ),
    valued.length > 0 && w.sheet(["Each move's value with ", smallCards(cardsIn(values.cards))], valueBars(valued), valuesNote()),
    ranges.length > 0 && w.sheet(null, el("div.grids", ranges)),
  ];
}

async function realHands(spot, values) {
  const search = { line: spot.like, heads_up: spot.seats === 2 ? "yes" : "no", player: values.vs !== w.POOL && values.vs, position: values.vs && values.vs !== w.POOL && spot.actor };
  const found = await w.get("hands", { ...search, top: 1 });
  if (!found.count) return quiet("No real hand has this line.");
  return [nextMoves(found, search), quiet("On any board, with bets near these sizes and raises of any size."), el("div.actions", w.buttonLink(`See ${counted(found.count, "hand")}`, "hands", search))];
}

export async function spotView(given) {
  let problem = null;
  const spot = await w.get("spot", given).catch((error) => {
    problem = w.problem(error.message);
    return w.get("spot");
  });
  unit.bigBlind = spot.big_blind;
  const [board, cards] = [cardsIn(given.board).slice(0, spot.board_size), cardsIn(given.cards)];
  const values = { ...given, seats: spot.seats };
  const asked = { ...values, line: spot.line, board: board.join(""), cards: cards.join("") };
  const lacking = board.length < spot.board_size;
  const fields = w.form(
    "spot",
    values,
    w.field("Line", w.input("line", given.line, "BTN r2.5 BB c / x b33%, or click below"), "long"),
    w.field("Opponent", w.select("vs", given.vs, spot.opponents.map((id) => [id, w.nameOf(id)]))),
    w.field("Seats", w.select("seats", given.seats ?? spot.seats, w.SEATS), "short"),
    w.field("Stacks, bb", w.input("stack", given.stack, spot.stack)),
    el("button", "Show"),
  );
  if (problem) return [fields, problem, el("div.actions", w.buttonLink("Start again", "spot"))];
  return [
    fields,
    el(
      "div.columns.building",
      el(
        "div",
        w.sheet(
          null,
          lineSoFar(spot, values),
          options(spot, values),
          spot.actor && spot.board_size > 0 && picker(lacking ? "Choose the board" : "Board", "board", spot.board_size, values, cards, lacking),
          spot.actor && picker(cards.length ? `${spot.actor}'s cards` : `Give ${spot.actor} cards, to value each move`, "cards", 2, values, board, false),
          spot.actor && el("div.actions", w.drillLinks({ ...asked, cards: "", position: spot.actor }, spot.other), spot.steps.length > 0 && w.buttonLink("Start again", "spot", { vs: given.vs, seats: spot.seats })),
        ),
        spot.actor && (lacking ? quiet("Ranges and moves are shown once there is a board.") : w.later(answer(spot, asked), "Working out the ranges…")),
      ),
      w.sheet("In the logs", w.later(realHands(spot, values))),
    ),
  ];
}
