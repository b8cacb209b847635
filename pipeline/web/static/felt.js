// Drawing one moment of a hand: the seats, the board, and the action so far.

import { $, KINDS, ROUNDS, bb, card, el, moveText, named, plain, set, signed, smallCards, tone } from "./parts.js";

// Each place's spot in percent of the felt, clockwise from the person's at the bottom. Only the left side is
// listed: the right mirrors it. On a narrow screen no seat is level with the board.
const WIDE = [[], [[17, 24]], [[8, 63], [30, 14]], [[12, 72], [10, 33], [35, 14]], [[22, 84], [8, 58], [13, 25], [37, 14]]];
const WIDE_WITH_TOP = [[], [[8, 48]], [[12, 72], [14, 26]], [[18, 80], [8, 47], [24, 16]], [[25, 85], [8, 64], [9, 33], [28, 14]]];
const NARROW = [[], [[16, 22]], [[13, 69], [22, 17]], [[13, 72], [13, 31], [34, 11]], [[14, 88], [13, 68], [13, 31], [34, 11]]];
const NARROW_WITH_TOP = [[], [[13, 30]], [[13, 71], [13, 27]], [[13, 75], [13, 34], [19, 14]], [[14, 88], [13, 68], [13, 33], [19, 13]]];

function spots(seats, alone, withTop) {
  const top = seats % 2 === 0;
  const left = (top ? withTop : alone)[Math.floor((seats - 1) / 2)];
  return [[50, 87], ...left, ...(top ? [[50, 12]] : []), ...left.map(([x, y]) => [100 - x, y]).reverse()];
}

function placed(node, seats, place) {
  const [x, y] = spots(seats, WIDE, WIDE_WITH_TOP)[place];
  const [narrowX, narrowY] = spots(seats, NARROW, NARROW_WITH_TOP)[place];
  for (const [name, value] of Object.entries({ x, y, narrowX, narrowY })) node.style.setProperty(`--${name}`, value);
  return node;
}

function tag(hand, at, seat, result) {
  const frame = hand.frames[at];
  if (result?.wins[seat]) return el("span.tag.won", `Takes ${bb(result.wins[seat])}`);
  if (result?.mucked[seat]) return el("span.tag.fold", "Mucks");
  if (result?.made[seat]) return el("span.tag.fold", result.made[seat]);
  if (frame.folded[seat]) return el("span.tag.fold", "Fold");
  if (result) return null;
  const last = hand.frames.slice(0, at + 1).findLast((f) => f.round === frame.round && f.action?.seat === seat);
  if (last) return el(`span.tag.${KINDS[last.action.kind]}`, moveText(last.action));
  if (frame.stacks[seat] === 0) return el("span.tag.raise", "All-in");
  return frame.bets[seat] ? el("span.tag.fold", `Posts ${bb(frame.bets[seat])}`) : null;
}

// A tracker's heads-up display: the person's main statistics, in percent.
const HUD = { vpip: "VPIP", pfr: "PFR", three_bet: "3-bet" };
export const hudText = (hud) => Object.keys(HUD).filter((key) => key in hud).map((key) => plain(hud[key] && 100 * hud[key])).join("/");
const hudTitle = (hud) => `${Object.keys(HUD).filter((key) => key in hud).map((key) => HUD[key]).join("/")} ${hudText(hud)}, over ${plain(hud.hands)} hands`;

function drawSeat(state, at, seat, result) {
  const { hand, names } = state;
  const frame = hand.frames[at];
  const place = hand.order[seat];
  // Hands are turned over when the betting ends, so that an all-in is watched face up.
  const tabled = hand.result && !hand.frames.slice(at + 1).some(({ action }) => action);
  const faces = place === 0 ? hand.cards : tabled ? hand.result.shown[seat] : [];
  const out = frame.folded[seat] || result?.mucked[seat];
  const hud = state.huds?.[place];
  const backs = out ? [] : [el("span.card.back"), el("span.card.back")];
  const plate = el(
    "div.plate",
    el("span.name", named(names[place])),
    el("span.stack", el("small", hand.positions[seat]), `${bb((result ?? frame).stacks[seat])}`),
    hud && el("span.hud", hudText(hud)),
    seat === names.length - 1 && el("span.dealer", "D"),
  );
  plate.title = hud ? `${names[place]}: ${hudTitle(hud)}` : names[place];
  const node = el("div.seat", el("div.hole", faces.length ? faces.map(card) : backs), plate, tag(hand, at, seat, result));
  const marks = { hero: place === 0, out, turn: !result && frame.actor === seat, winner: result?.wins[seat] };
  for (const [name, on] of Object.entries(marks)) node.classList.toggle(name, Boolean(on));
  const bet = !result && frame.bets[seat] > 0 && el("span.bet", bb(frame.bets[seat]));
  // A drill gives its opponents any seats, so the way round the table is taken from the seat and not from the place.
  const clockwise = (seat - hand.order.indexOf(0) + names.length) % names.length;
  return [node, bet].filter(Boolean).map((part) => placed(part, names.length, clockwise));
}

export function drawFelt(state, at, result) {
  const frame = state.hand.frames[at];
  $("felt").dataset.seats = state.names.length;
  $("seats").replaceChildren(...state.hand.order.flatMap((_, seat) => drawSeat(state, at, seat, result)));
  const pot = result ? result.pot : frame.pot;
  $("pot").replaceChildren("Pot ", el("b", bb(pot)), result?.rake ? ` bb, rake ${bb(result.rake)}` : " bb");
  $("board").replaceChildren(...[0, 1, 2, 3, 4].map((n) => (frame.board[n] ? card(frame.board[n]) : el("span.card.slot"))));
}

// With `go`, the whole hand is listed, and each line leads to its moment.
export function drawAction(state, at, result, go) {
  const { hand, names } = state;
  const line = (seat, ...rest) =>
    el(hand.order[seat] ? "li" : "li.own", el("small", hand.positions[seat]), el("span.name", named(names[hand.order[seat]])), ...rest);
  const parts = [];
  hand.frames.slice(0, go ? undefined : at + 1).forEach(({ action, round, board, pot }, frame) => {
    const node = action
      ? line(action.seat, el(`span.said.${KINDS[action.kind]}`, moveText(action)))
      : el("h2", ROUNDS[round], smallCards(board), el("small", `pot ${bb(pot)}`));
    if (go) set(node, { onclick: () => go(frame), ariaCurrent: String(frame === at) });
    if (action) parts.at(-1).append(node);
    else parts.push(node, el("ol"));
  });
  if (result) {
    const lines = result.nets.map((net, seat) =>
      net || result.wins[seat] ? line(seat, smallCards(result.shown[seat]), el(`b.net.${tone(net)}`, signed(net))) : null,
    );
    const pots = (result.pots.length > 1 ? result.pots : []).map(({ amount, seats }, n) =>
      el("li.quiet", `${n ? `Side pot ${n}` : "Main pot"}: ${bb(amount)} bb, among ${seats.map((seat) => hand.positions[seat]).join(", ")}`),
    );
    const reruns = result.boards.slice(1).map((board) => el("li.quiet", "Also run as", smallCards(board)));
    parts.push(el("h2", "Result"), el("ol", pots, reruns, lines));
  }
  $("action").replaceChildren(...parts);
  if (!go) $("action").scrollTop = $("action").scrollHeight;
}
