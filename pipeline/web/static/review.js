// The review of a finished hand: each opponent's decisions, with its probabilities and its range.

import { KINDS, ROUNDS, bb, el, moveText, named, percent, signed, smallCards, tone } from "./parts.js";

const MOST_SIZES = 3;

function grid(classes, range, held) {
  const cells = classes.map((name, at) => {
    const weight = range.grid[at];
    const cell = el("span", name);
    cell.className = [weight === null && "gone", weight > 0.45 ? "lit" : weight > 0.08 && "dim", at === held && "held"].filter(Boolean).join(" ");
    cell.style.setProperty("--weight", weight ?? 0);
    cell.title = weight === null ? `${name}: none left in the deck` : `${name}: ${percent(weight)} as likely as the likeliest`;
    return cell;
  });
  const likeliest = classes.filter((_, at) => range.grid[at] > 0.9).slice(0, 12);
  const node = el("div.grid", cells);
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", `Range. Among the likeliest hands: ${likeliest.join(", ")}`);
  return node;
}

// Rare bet sizes share one row, so that the rows still add up to 100%.
function rows(moves) {
  const sizes = moves.filter((move) => KINDS[move.kind] === "raise").sort((a, b) => b.made - a.made || b.chance - a.chance);
  const rare = sizes.filter((move, at) => at >= MOST_SIZES || (at > 0 && move.chance < 0.01));
  if (rare.length === 1) rare.pop();
  const listed = moves.filter((move) => !rare.includes(move)).map((move) => ({ ...move, text: moveText(move) }));
  const chance = rare.reduce((sum, move) => sum + move.chance, 0);
  return rare.length ? [...listed, { kind: "raise", text: "Other sizes", chance }] : listed;
}

function chanceRow({ kind, text, chance, made }) {
  const row = el(`li.${KINDS[kind]}.${made ? "made" : ""}`, el("span", text, made && el("span.unseen", " (chosen)")), el("b", percent(chance)));
  row.style.setProperty("--chance", chance);
  return row;
}

function decision(review, player, { round, board, pot, to_call, moves, range }) {
  const price = to_call ? `, ${bb(to_call)} to call` : "";
  const facts =
    range &&
    el(
      "dl.facts",
      el("dt", "Hands that play this line"),
      el("dd", percent(range.share)),
      el("dt", "Your equity against them"),
      el("dd", `${Math.round(100 * range.equity)}%`),
    );
  return el(
    "div.decision",
    el("h4", ROUNDS[round], smallCards(board), el("small", `pot ${bb(pot)}${price}`)),
    el("div.numbers", el("ul.chances", rows(moves).map(chanceRow)), facts),
    range && grid(review.classes, range, player.class),
  );
}

function heading(player) {
  const first = player.decisions?.[0]?.moves.find((move) => move.made);
  const said = first?.kind === "fold" ? `folds ${percent(first.chance)}` : player.made;
  return [
    smallCards(player.cards),
    el("span.name", named(player.name)),
    el("small", [player.position, said].filter(Boolean).join(" · ")),
    el(`b.net.${tone(player.net)}`, signed(player.net)),
  ];
}

function opponent(review, player, at) {
  const node = el(
    "details.player",
    el("summary", heading(player)),
    player.tactic && el("p.quiet", "Playing as ", named(player.tactic), "."),
    player.no_range && el("p.quiet", player.no_range),
    player.decisions.length ? player.decisions.map((made) => decision(review, player, made)) : el("p.quiet", "It had no decision to make."),
  );
  node.open = at === 0 || player.decisions.some(({ moves }) => moves.some((move) => move.made && move.kind !== "fold"));
  return node;
}

export function drawReview(review, first, last, go) {
  const step = (id, text, label, number) => {
    const button = Object.assign(el("button", text), { id, disabled: number < first || number > last });
    button.setAttribute("aria-label", label);
    button.onclick = () => go(number, id);
    return button;
  };
  return [
    el(
      "div.browse",
      el("h2", `Hand ${review.number}`, smallCards(review.board)),
      step("earlier", "‹", "Earlier hand", review.number - 1),
      step("later", "›", "Later hand", review.number + 1),
    ),
    el("div.you", heading(review.you)),
    ...review.opponents.map((player, at) => opponent(review, player, at)),
    el(
      "p.quiet",
      "The bars are what it does here with the cards that it held; ▸ marks its choice. The grid is its range after that ",
      "choice, seen from your seat: the brighter, the likelier, with its real hand outlined. Suited hands are above the diagonal.",
    ),
  ];
}
