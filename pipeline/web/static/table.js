// The page's controls, and its talk with the server. The server holds the game, so a reload loses nothing.

import { sliderStops, typedAmount } from "./amounts.js";
import { drawAction, drawFelt, hudText } from "./felt.js";
import { $, Unreachable, ask, bb, counted, el, exchange, fill, named, percent, plain, quiet, set, signed, tone, unit, wait } from "./parts.js";
import { drawReview, ownDecisions } from "./review.js";

const PAUSES = { fold: 330, action: 620, card: 700, foldedOut: 0.35 };
const RETRIES = [0, 300, 1000];
const DOUBLE_TAP = 350;
let state = null;
let shown = { number: 0, at: 0 };
let amount = 0;
let stops = [];
let hurry = false;
let panel = "action";
let reviewing = 0;
// Values are asked for one hand at a time, so that a fast player's moves never wait for a connection.
let valuing = Promise.resolve();
let lastTap = -Infinity;

const mode = () => $("controls").dataset.mode;
const moment = ({ sitting, hand }) => `${sitting} ${hand.number} ${hand.turn}`;

function complain(text) {
  $("problem").hidden = !text;
  $("problem").textContent = text ?? "";
}

// After a lost reply the move may or may not have been made, and only the server's state can tell.
async function recover() {
  for (const delay of RETRIES) {
    await wait(delay);
    const next = await ask("state").catch(() => null);
    if (next) return [next, moment(next) === moment(state) && "Your move did not reach the table. Make it again."];
  }
  throw new Error("The table does not answer. If holdemml is still running, try again; your finished hands are saved.");
}

async function deliver(order) {
  try {
    const [next, headers] = await exchange("move", { sitting: state.sitting, hand: state.hand.number, turn: state.hand.turn, ...order });
    return [next, headers.has("X-Stale-Order") && "That move was not made: the table had moved on, in another tab. This is the table now."];
  } catch (error) {
    if (error instanceof Unreachable) return recover();
    throw error;
  }
}

async function send(order) {
  const before = mode();
  $("controls").dataset.mode = "wait";
  hurry = false;
  try {
    const [next, trouble] = await deliver(order);
    if (next.sitting !== state.sitting) shown = { number: 0, at: 0 };
    await show(next, !trouble);
    if (trouble) complain(trouble);
  } catch (error) {
    $("controls").dataset.mode = before;
    complain(error.message);
  }
}

async function pause(frame) {
  const { hand } = state;
  const own = hand.order.indexOf(0);
  if (frame.action?.seat === own) return;
  const usual = !frame.action ? PAUSES.card : frame.action.kind === "fold" ? PAUSES.fold : PAUSES.action;
  const time = usual * $("speed").value * (frame.folded[own] ? PAUSES.foldedOut : 1);
  if (time && !hurry) await wait(time);
}

function drawHand(hand, at, result) {
  $("game").textContent = `Hand ${hand.number} · ${state.drill ? `Drill: ${state.drill}` : state.game}${state.carry ? ", carried over" : ""}`;
  drawFelt({ ...state, hand }, at, result);
  drawAction({ ...state, hand }, at, result);
}

function draw(at, result) {
  shown = { number: state.hand.number, at };
  drawHand(state.hand, at, result);
}

async function show(next, animate) {
  state = next;
  unit.bigBlind = state.big_blind;
  const { hand } = state;
  const last = hand.frames.length - 1;
  complain(null);
  $("prompt").textContent = "";
  if (shown.number !== hand.number) {
    if (panel === "review") openPanel("action");
    if (animate) scrollTo(0, 0);
    draw(hand.first_frame, null);
  }
  for (let at = shown.at + 1; animate && at <= last; at++) {
    await pause(hand.frames[at]);
    draw(at, null);
  }
  if (animate && hand.result) await pause({ ...hand.frames[last], action: null });
  drawSession();
  showPresent();
  if (hand.result) {
    if (document.activeElement.closest("#controls") || document.activeElement === document.body) $("next").focus({ preventScroll: true });
    if (panel !== "session") openPanel("review");
    loadReview(hand.number);
  }
  complain(state.fault ? `The table has stopped: ${state.fault}. Your finished hands are saved.` : state.unsaved);
}

function showPresent() {
  const { hand } = state;
  draw(hand.frames.length - 1, hand.result);
  if (hand.choices) offer(hand.choices, hand.frames.at(-1));
  if (hand.result) conclude(hand);
  $("controls").dataset.mode = state.fault ? "stopped" : hand.result ? "over" : "turn";
}

// While the review is paged back, the felt and the action show that hand, and no move can be made.
function showPast(hand) {
  drawHand(hand, hand.frames.length - 1, hand.result);
  conclude(hand);
  $("resume").firstChild.textContent = `Back to hand ${state.hand.number}`;
  $("controls").dataset.mode = "paged";
}

function offer(choices, frame) {
  const { to_call, least, most, sizes } = choices;
  const raised = frame.round || state.hand.frames.some(({ action }) => action?.kind === "raise");
  const odds = raised ? `, which needs ${percent(choices.pot_odds)} equity${choices.raked ? " after the rake" : ""}` : "";
  const price = to_call ? `${bb(to_call)} bb to call${odds}.` : "";
  fill($("prompt"), el("b", "Your turn."), ` ${frame.made ? `${frame.made}. ` : ""}${price}`);
  $("fold").disabled = !to_call;
  $("call").firstChild.textContent = to_call ? `Call ${bb(to_call)}` : "Check";
  $("sizing").classList.toggle("unused", least === most);
  const buttons = sizes.map(({ label, to }, at) =>
    set(el("button", el("span", label), set(el("kbd", at + 1), { ariaHidden: "true" })), { disabled: to === null, onclick: () => setAmount(to) }),
  );
  fill($("sizes"), buttons);
  stops = sliderStops(choices, unit.bigBlind);
  $("slider").max = stops.length - 1;
  setAmount(sizes[raised && !frame.round ? 2 : 1]?.to ?? least);
}

function setAmount(chips, typed = false) {
  const { least, most, sizes, verb, all_in } = state.hand.choices;
  amount = Math.min(Math.max(Math.round(chips), least), most);
  const unread = Number.isNaN(amount);
  $("raise").disabled = !least || unread;
  $("raise").firstChild.textContent = $("raise").disabled ? verb.split(" ")[0] : `${amount === all_in ? "All-in" : verb} ${bb(amount)}`;
  $("amount").ariaInvalid = String(unread);
  if (!typed) $("amount").value = bb(amount).replaceAll(",", "");
  $("slider").value = stops.findLastIndex((stop) => stop <= amount);
  $("slider").ariaValueText = `${bb(amount)} big blinds`;
  sizes.forEach(({ to }, at) => ($("sizes").children[at].ariaPressed = String(to === amount)));
  if (!unread && $("problem").textContent === UNREAD) complain(null);
}

const UNREAD = "That is not an amount. Type big blinds (7.5), a share of the pot (half, 2/3, 75%), a multiple (3x) or all-in.";

function conclude({ result, order }) {
  const own = result.nets[order.indexOf(0)];
  const winners = order.flatMap((place, seat) => {
    const made = result.made[seat]?.toLowerCase();
    const article = /^(pair|straight|flush|full|royal)/.test(made) ? "a " : "";
    const who = place ? [named(state.names[place]), " takes"] : ["You take"];
    const what = result.wins.filter(Boolean).length > 1 ? bb(result.wins[seat]) : "the pot";
    return result.wins[seat] ? [" ", ...who, ` ${what}${made ? ` with ${article}${made}` : ""}.`] : [];
  });
  const verdict = own ? `You ${own > 0 ? "win" : "lose"} ${bb(Math.abs(own))} bb.` : "You break even.";
  fill($("prompt"), el(`b.${tone(own)}`, verdict), winners);
}

// `focus` is the button that paged here, if one did.
async function loadReview(number, focus) {
  reviewing = number;
  if (!focus) fill($("review"), quiet("Working out the ranges…"));
  try {
    const review = await ask(`review/${number}`);
    if (reviewing === number) {
      fill($("review"), drawReview(review, state.first_reviewable, state.hands, loadReview));
      $("review").scrollTop = 0;
      if (focus) ($(focus).disabled ? $("review") : $(focus)).focus({ preventScroll: true });
      if (focus && mode() !== "wait") number === state.hand.number ? showPresent() : showPast(review.hand);
    }
    const { decisions, note, mistakes } = await (valuing = valuing.catch(() => null).then(() => ask(`values/${number}`)));
    drawMistakes(mistakes);
    if (reviewing === number && $("own")) fill($("own"), ownDecisions(decisions ?? review.you.decisions, note));
  } catch (error) {
    if (reviewing === number) fill($("own") ?? $("review"), quiet(error.message));
  }
}

function drawMistakes({ hands, decisions, count, cost }) {
  const rate = `${plain((100 * cost) / hands)} bb/100`;
  const headline = count ? ["Your mistakes cost ", el("b.down", `${plain(cost, 2)} bb`), `, or ${rate}.`] : "No clear mistake so far.";
  const basis = `${counted(count, "clear mistake")} in ${counted(decisions, "decision")} of ${counted(hands, "hand")}.`;
  fill($("mistakes"), decisions > 0 && [el("p", headline), quiet(basis, " Moves are priced against whole ranges, so luck plays no part.")]);
  $("cost").textContent = decisions ? `mistakes cost ${plain(cost, 1)} bb` : "";
}

function drawSession() {
  const { totals, hands, curve, names, huds } = state;
  $("total").textContent = `${signed(totals[0])} bb`;
  $("total").className = tone(totals[0]);
  $("played").textContent = `in ${counted(hands, "hand")}`;
  const [low, high] = [Math.min(...curve, -1), Math.max(...curve, 1)];
  const y = (chips) => 30 - (28 * (chips - low)) / (high - low);
  const [zero, line] = $("curve").children;
  for (const end of ["y1", "y2"]) zero.setAttribute(end, y(0));
  line.setAttribute("points", curve.map((chips, at) => `${(120 * at) / (curve.length - 1 || 1)},${y(chips)}`).join(" "));
  const rate = (won) => (hands ? signed(Math.round((100 * won) / hands / unit.bigBlind) * unit.bigBlind) : "–");
  const cells = (at) => [
    el("td", named(names[at])),
    el("td", huds[at] ? [hudText(huds[at]), el("small", ` (${plain(huds[at].hands)})`)] : "–"),
    el(`td.${tone(totals[at])}`, signed(totals[at])),
    el("td", rate(totals[at])),
  ];
  fill($("standings"), [...names.keys()].sort((a, b) => totals[b] - totals[a]).map((at) => el(at ? "tr" : "tr.own", cells(at))));
  $("stacks").textContent = state.carry ? "Stacks carry over, and one under half the buy-in is topped up." : "Stacks are reset for every hand.";
  $("saved").textContent = state.saved_in ? `Your hands are saved in ${state.saved_in}` : "";
  drawMistakes(state.mistakes);
}

function openPanel(name) {
  panel = name;
  for (const tab of document.querySelectorAll("[data-panel]")) {
    tab.ariaPressed = String(tab.dataset.panel === name);
    $(tab.dataset.panel).hidden = tab.dataset.panel !== name;
  }
}

function onAmountKey(event) {
  if (event.key === "Enter" && Number.isNaN(amount)) return complain(UNREAD);
  if (event.key === "Enter" && !event.repeat) $("raise").click();
  if (event.key === "Enter" || event.key === "Escape") $("amount").blur();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === $("amount")) return onAmountKey(event);
  const key = event.key.toLowerCase();
  const sized = mode() === "turn" && state.hand.choices.sizes.length > 0;
  const step = sized && { "+": 1, "=": 1, "-": -1 }[key];
  const buttons = {
    turn: { f: $("fold"), c: $("call"), r: $("raise"), enter: event.target === $("slider") && $("raise") },
    over: { n: $("next"), v: $("to-review") },
    paged: { n: $("resume") },
  };
  const button = buttons[mode()]?.[key] || (sized && /^\d$/.test(key) && $("sizes").children[key - 1]);
  if (step) setAmount((amount || 0) + step * unit.bigBlind);
  else if (key === "s") hurry = true;
  else if (key === "b" && sized) $("amount").focus();
  else if (!button && !(key === "enter" && event.repeat)) return;
  else if (!event.repeat) button.click();
  event.preventDefault();
}

// The second half of a double click must not land on the button that has taken the first one's place.
function repeated(event) {
  const tapped = event.pointerType === "touch";
  if (event.detail > 1 || (tapped && event.timeStamp - lastTap < DOUBLE_TAP)) return true;
  if (tapped) lastTap = event.timeStamp;
  return false;
}

const when = (wanted, work) => (event) => mode() === wanted && work(event);
const once = (wanted, work) => when(wanted, (event) => repeated(event) || work());
for (const kind of ["fold", "call", "raise"]) $(kind).onclick = once("turn", () => send({ kind, to: amount }));
$("next").onclick = once("over", () => send({ kind: "next" }));
$("resume").onclick = once("paged", () => {
  showPresent();
  loadReview(state.hands);
});
$("to-review").onclick = once("over", () => {
  openPanel("review");
  $("review").focus({ preventScroll: true });
  document.querySelector("aside").scrollIntoView();
});
$("felt").onclick = () => (hurry = true);
$("slider").oninput = when("turn", ({ target }) => setAmount(stops[target.value]));
$("amount").onfocus = ({ target }) => target.select();
$("amount").oninput = when("turn", ({ target }) => setAmount(typedAmount(target.value, state.hand.choices, unit.bigBlind), true));
$("amount").onblur = when("turn", () => (Number.isNaN(amount) ? complain(UNREAD) : setAmount(amount)));
$("speed").value = localStorage.getItem("pace") ?? "1";
$("speed").onchange = ({ target }) => localStorage.setItem("pace", target.value);
for (const tab of document.querySelectorAll("[data-panel]")) tab.onclick = () => openPanel(tab.dataset.panel);
document.addEventListener("keydown", onKey);

openPanel("action");
$("review").append(quiet("When a hand is over, this shows the value of your moves, and every opponent's cards, probabilities and range."));
// Within `study`, the page's address says which table to open.
const inStudy = location.pathname.endsWith("/table");
$("to-study").hidden = !inStudy;
$("to-study").onclick = () => (document.referrer.startsWith(location.origin) && history.length > 1 ? history.back() ?? false : true);
try {
  if (inStudy) $("prompt").textContent = "Dealing…";
  await show(await (inStudy ? ask("table", { query: location.search.slice(1) }) : ask("state")), false);
  if (state.hands && !state.hand.result) loadReview(state.hands);
} catch (error) {
  $("prompt").textContent = "";
  complain(error.message);
}
