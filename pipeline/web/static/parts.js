// Small pieces that the table and the review share. Text only ever enters the page as text nodes.

export const ROUNDS = ["Preflop", "Flop", "Turn", "River"];
export const unit = { bigBlind: 100 };
export const $ = (id) => document.getElementById(id);

export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const bb = (chips) => (chips / unit.bigBlind).toLocaleString("en-US", { maximumFractionDigits: 2 });
export const signed = (chips) => (chips > 0 ? "+" : chips < 0 ? "−" : "") + bb(Math.abs(chips));
export const tone = (chips) => (chips > 0 ? "up" : chips < 0 ? "down" : "");
export const named = (name) => el("bdi", name);

export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share < 1 && share > 0.999) return ">99.9%";
  const fine = share > 0 && share < 1 && (share < 0.1 || share > 0.99);
  return `${(100 * share).toFixed(fine ? 1 : 0)}%`;
}

const SUITS = { s: ["♠", "spades"], h: ["♥", "hearts"], d: ["♦", "diamonds"], c: ["♣", "clubs"] };
const RANKS = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10" };

export function card([rank, suit]) {
  // The variation selector keeps phones from drawing the suit as an emoji.
  const node = el(`span.card.${suit}`, el("b", rank === "T" ? "10" : rank), el("i", SUITS[suit][0] + "\ufe0e"));
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", `${RANKS[rank] ?? rank} of ${SUITS[suit][1]}`);
  return node;
}

export const smallCards = (cards) => el("span.small", cards.map(card));

const WORDS = { fold: "Fold", check: "Check", call: "Call", bet: "Bet", raise: "Raise to" };
export const KINDS = { fold: "fold", check: "call", call: "call", bet: "raise", raise: "raise" };

export function moveText({ kind, amount, all_in }) {
  if (!amount) return WORDS[kind];
  return `${all_in ? (kind === "call" ? "Call all-in" : "All-in") : WORDS[kind]} ${bb(amount)}`;
}
