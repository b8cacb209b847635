// The 13 × 13 grids of starting hands: suited hands are above the diagonal.

import { el, percent, set } from "./parts.js";

const RANKS = "AKQJT98765432";
export const CLASSES = Array.from({ length: 169 }, (_, at) => {
  const [row, column] = [Math.floor(at / 13), at % 13];
  return RANKS[Math.min(row, column)] + RANKS[Math.max(row, column)] + (row === column ? "" : row < column ? "s" : "o");
});

// Weights are relative to the likeliest class. `held` is the class to outline.
export function rangeGrid(weights, held) {
  const cells = CLASSES.map((name, at) => {
    const weight = weights[at];
    const shade = weight === null ? "gone" : weight > 0.45 ? "lit" : weight > 0.08 ? "dim" : "";
    const cell = el(`span.${shade}.${at === held ? "held" : ""}`, name);
    cell.style.setProperty("--weight", weight ?? 0);
    cell.title = weight === null ? `${name}: none left in the deck` : `${name}: ${percent(weight)} as likely as the likeliest`;
    return cell;
  });
  const likeliest = CLASSES.filter((_, at) => weights[at] > 0.9).slice(0, 12);
  return set(el("div.grid", cells), { role: "img", ariaLabel: `Range. Among the likeliest hands: ${likeliest.join(", ")}` });
}

// Each class is split between raising, calling and folding. With `href`, each cell is a link.
export function movesGrid({ raise, call, reach }, href) {
  const cells = CLASSES.map((name, at) => {
    const here = reach ? reach[at] : 1;
    const [raised, called] = [raise[at], call[at]].map((share) => Math.min(share / here, 1) || 0);
    const cell = el(`${href ? "a" : "span"}.${here < 0.06 ? "absent" : ""}`, name);
    for (const [key, share] of Object.entries({ raising: raised, calling: raised + called, reach: here })) {
      cell.style.setProperty(`--${key}`, `${100 * share}%`);
    }
    cell.title = `${name}: raises ${percent(raised)}, calls or checks ${percent(called)}`;
    return href ? set(cell, { href: href(name), tabIndex: -1 }) : cell;
  });
  return el("div.grid.split", cells);
}

export const movesLegend = () =>
  el("p.legend", [["raise", "Bet or raise"], ["call", "Call or check"], ["fold", "Fold"]].map(([kind, text]) => el("span", el(`i.${kind}`), text)));
