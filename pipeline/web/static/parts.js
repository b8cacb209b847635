// Small pieces that every view shares. Text only ever enters the page as text nodes.

export const ROUNDS = ["Preflop", "Flop", "Turn", "River"];
export const unit = { bigBlind: 100 };
export const $ = (id) => document.getElementById(id);

export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  node.append(...children.flat(3).filter((child) => child || child === 0));
  return node;
}

export const set = Object.assign;
export const fill = (node, ...children) => node.replaceChildren(...el("div", children).childNodes);
export const quiet = (...text) => el("p.quiet", text);
export const named = (name) => el("bdi", name);

export const plain = (value, digits = 0) => value?.toLocaleString("en-US", { maximumFractionDigits: digits }) ?? "–";
export const counted = (count, noun) => `${plain(count)} ${noun}${count === 1 ? "" : "s"}`;
export const tone = (value) => (value > 0 ? "up" : value < 0 ? "down" : "");

export function withSign(value, digits = 1) {
  if (value === null || value === undefined) return "–";
  const size = Math.abs(value).toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return (/[1-9]/.test(size) ? (value > 0 ? "+" : "−") : "") + size;
}

// These two take chips, and write big blinds.
export const bb = (chips) => (chips === null ? "?" : plain(chips / unit.bigBlind, 2));
export const signed = (chips) => (chips > 0 ? "+" : chips < 0 ? "−" : "") + bb(chips && Math.abs(chips));

export function percent(share) {
  if (share === null || share === undefined) return "–";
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
  return set(node, { role: "img", ariaLabel: `${RANKS[rank] ?? rank} of ${SUITS[suit][1]}` });
}

export const smallCards = (cards) => el("span.small", cards.map(card));

const WORDS = { fold: "Fold", check: "Check", call: "Call", bet: "Bet", raise: "Raise to" };
export const KINDS = { fold: "fold", check: "call", call: "call", bet: "raise", raise: "raise" };

export function moveText({ kind, amount, all_in }) {
  if (!amount) return WORDS[kind];
  return `${all_in ? (kind === "call" ? "Call all-in" : "All-in") : WORDS[kind]} ${bb(amount)}`;
}

// A row of a `ul.bars`: a label, a figure, and a bar as long as the share.
export function bar(kind, label, figure, share) {
  const row = el(`li.${kind}`, el("span", label), el("b", figure));
  row.style.setProperty("--share", share);
  return row;
}

export const query = (values) => String(new URLSearchParams(Object.entries(values).filter(([, value]) => value || value === 0)));

export class Unreachable extends Error {}

// With an order it posts. The reply is the JSON and the headers.
export async function exchange(path, order) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(order) };
  let response, text;
  try {
    response = await fetch(`api/${path}`, order ? post : {});
    text = await response.text();
  } catch {
    throw new Unreachable("holdemml does not answer. If you stopped it in the terminal, start it again.");
  }
  if (!response.ok) throw new Error(text);
  const body = JSON.parse(text);
  if (body.error) throw new Error(body.error);
  return [body, response.headers];
}

export const ask = async (path, order) => (await exchange(path, order))[0];
export const wait = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
