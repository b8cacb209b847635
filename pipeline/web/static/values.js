// The value of each move at one decision. Values are in big blinds, and count from that decision: a fold is 0.

import { KINDS, bar, el, moveText, percent, plain, quiet, withSign } from "./parts.js";

export function valueBars(moves) {
  const values = moves.map((move) => move.ev);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rows = moves.map((move) => {
    const margin = move.interval && (move.interval[1] - move.interval[0]) / 2;
    const figure = [withSign(move.ev, 2), margin >= 0.005 && el("small", ` ±${margin.toFixed(2)}`)];
    const label = [moveText(move), move.chance >= 0.005 && el("small", ` played ${percent(move.chance)}`), move.made && el("span.unseen", " (chosen)"), move.best && el("span.best", "best")];
    // A bar runs from zero: to the right for a gain, and dashed to the left for a loss.
    const [from, to] = [Math.min(move.ev, 0), Math.max(move.ev, 0)].map((end) => (end - low) / (high - low || 1));
    const row = bar(`${KINDS[move.kind]}.${move.made ? "made" : ""}.${move.ev < 0 ? "loss" : ""}`, label, figure, to + 0.004);
    row.style.setProperty("--from", from - 0.004);
    return row;
  });
  return el("ul.bars.values", rows);
}

export function verdict({ moves, cost, clear }) {
  const best = moveText(moves.find((move) => move.best));
  if (cost < 0.005) return el("p.verdict.up", moves.some((move) => move.close) ? "As good as any move." : "The best move.");
  if (!clear) return el("p.verdict", `No clear mistake. ${best} may be ${plain(cost, 2)} bb better.`);
  // A quieter move that the sampling cannot tell from the best is worth knowing of.
  const close = moves.slice(0, moves.findIndex((move) => move.best)).find((move) => move.close);
  return el("p.verdict.down", `It cost ${plain(cost, 2)} bb. Best: ${best}.`, close && ` ${moveText(close)} is about as good.`);
}

export const valuesNote = () =>
  quiet(
    "A move's value is what it wins from here on, in big blinds, against the opponents' whole ranges and not the cards that they held. ",
    "± is the 95% margin of the sampling. It leaves out the errors of the opponents' models, which also never adjust to you.",
  );
