// The review of a finished hand: the value of your moves, and each opponent's probabilities and range.

import { rangeGrid } from "./grids.js";
import { KINDS, ROUNDS, bar, bb, el, moveText, named, percent, quiet, set, signed, smallCards, tone } from "./parts.js";
import { valueBars, valuesNote, verdict } from "./values.js";

const MOST_SIZES = 3;

// Rare bet sizes share one row, so that the rows still add up to 100%.
function rows(moves) {
  const sizes = moves.filter((move) => KINDS[move.kind] === "raise").sort((a, b) => b.made - a.made || b.chance - a.chance);
  const rare = sizes.filter((move, at) => at >= MOST_SIZES || (at > 0 && move.chance < 0.01));
  if (rare.length === 1) rare.pop();
  const listed = moves.filter((move) => !rare.includes(move)).map((move) => ({ ...move, text: moveText(move) }));
  const chance = rare.reduce((sum, move) => sum + move.chance, 0);
  return rare.length ? [...listed, { kind: "raise", text: "Other sizes", chance }] : listed;
}

const chanceRow = ({ kind, text, chance, made }) =>
  bar(`${KINDS[kind]}.${made ? "made" : ""}`, [text, made && el("span.unseen", " (chosen)")], percent(chance), chance);

export const situation = ({ round, board, pot, to_call }) =>
  el("h4", ROUNDS[round], smallCards(board), el("small", `pot ${bb(pot)}${to_call ? `, ${bb(to_call)} to call` : ""}`));

function decision(player, made) {
  const { moves, range } = made;
  const facts =
    range &&
    el(
      "dl.facts",
      el("dt", "Hands that play this line"),
      el("dd", percent(range.share)),
      el("dt", "Your equity against them"),
      el("dd", `${Math.round(100 * range.equity)}%`),
    );
  const numbers = el("div.numbers", moves.length > 0 && el("ul.bars", rows(moves).map(chanceRow)), facts);
  return el("div.decision", moves.length ? situation(made) : el("h4", "After the drill's line", smallCards(made.board)), numbers, range && rangeGrid(range.grid, player.class));
}

function heading(player) {
  const first = player.decisions[0]?.moves.find((move) => move.made);
  const said = first?.kind === "fold" && "chance" in first ? `folds ${percent(first.chance)}` : player.made;
  return [
    smallCards(player.cards),
    el("span.name", named(player.name)),
    el("small", [player.position, said].filter(Boolean).join(" · ")),
    el(`b.net.${tone(player.net)}`, signed(player.net)),
  ];
}

function opponent(player, at) {
  const shown = [player.after_line, ...player.decisions].filter(Boolean);
  const node = el(
    "details.player",
    el("summary", heading(player)),
    player.tactic && quiet("Playing as ", named(player.tactic), "."),
    player.no_range && quiet(player.no_range),
    shown.length ? shown.map((made) => decision(player, made)) : quiet("It had no decision to make."),
  );
  node.open = at === 0 || player.decisions.some(({ moves }) => moves.some((move) => move.made && move.kind !== "fold"));
  return node;
}

// Your own decisions: first only the moves made, and then with the values once those are worked out.
export function ownDecisions(decisions, note) {
  const drawn = decisions.map((made) =>
    el("div.choice", situation(made), "cost" in made ? [valueBars(made.moves), verdict(made)] : el("p", "▸ ", moveText(made.moves[0]))),
  );
  return decisions.length ? [drawn, note && quiet(note)] : quiet("You had no decision to make.");
}

export function drawReview(review, first, last, go) {
  const step = (id, text, ariaLabel, number) =>
    set(el("button", text), { id, ariaLabel, disabled: number < first || number > last, onclick: () => go(number, id) });
  return [
    el(
      "div.browse",
      el("h2", `Hand ${review.number}`, smallCards(review.board)),
      step("earlier", "‹", "Earlier hand", review.number - 1),
      step("later", "›", "Later hand", review.number + 1),
    ),
    el("div.you", heading(review.you)),
    set(el("div", ownDecisions(review.you.decisions, "Working out the values…")), { id: "own" }),
    review.opponents.map(opponent),
    valuesNote(),
    quiet(
      "An opponent's bars are what it does here with the cards that it held; ▸ marks its choice. The grid is its range after that ",
      "choice, seen from your seat: the brighter, the likelier, with its real hand outlined. Suited hands are above the diagonal.",
    ),
  ];
}
