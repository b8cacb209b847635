// The page's controls, and its talk with the server. The server holds the game, so a reload loses nothing.

import { drawAction, drawFelt } from "./felt.js";
import { $, bb, el, named, percent, signed, tone, unit } from "./parts.js";
import { drawReview } from "./review.js";

const PAUSES = { fold: 330, action: 620, card: 700, foldedOut: 0.35 };
let state = null;
let shown = { number: 0, at: 0 };
let amount = 0;
let hurry = false;
let justDealt = false;
let panel = "action";
let reviewing = 0;

const mode = () => $("controls").dataset.mode;

function complain(text) {
  $("problem").hidden = !text;
  $("problem").textContent = text ?? "";
}

async function ask(path, order) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(order) };
  const response = await fetch(`api/${path}`, order ? post : {}).catch(() => {
    throw new Error("The table has closed. Your finished hands are saved; run holdemml play to sit down again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function send(order) {
  const before = mode();
  $("controls").dataset.mode = "wait";
  hurry = false;
  justDealt = order.kind === "next";
  try {
    const next = await ask("move", { sitting: state.sitting, hand: state.hand.number, turn: state.hand.turn, ...order });
    if (next.sitting === state.sitting) await show(next, true);
    else location.reload();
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
  if (time && !hurry) await new Promise((done) => setTimeout(done, time));
}

function draw(at, result) {
  shown = { number: state.hand.number, at };
  drawFelt(state, at, result);
  drawAction(state, at, result);
}

async function show(next, animate) {
  state = next;
  unit.bigBlind = state.big_blind;
  const { hand } = state;
  const last = hand.frames.length - 1;
  complain(null);
  $("game").textContent = `Hand ${hand.number} · ${state.game}`;
  $("prompt").textContent = "";
  if (shown.number !== hand.number) {
    if (panel === "review") openPanel("action");
    if (animate) $("felt").scrollIntoView({ block: "nearest" });
    draw(0, null);
  }
  for (let at = shown.at + 1; animate && at <= last; at++) {
    await pause(hand.frames[at]);
    draw(at, null);
  }
  if (animate && hand.result) await pause({ ...hand.frames[last], action: null });
  draw(last, hand.result);
  drawSession();
  if (hand.choices) offer(hand.choices, hand.frames[last]);
  if (hand.result) conclude(hand);
  if (state.fault) $("controls").dataset.mode = "stopped";
  complain(state.fault ? `The table has stopped: ${state.fault}. Your finished hands are saved.` : state.unsaved);
}

function offer(choices, frame) {
  const { to_call, least, most, sizes } = choices;
  const raised = frame.round || state.hand.frames.some(({ action }) => action?.kind === "raise");
  const odds = raised ? `, which needs ${percent(choices.pot_odds)} equity` : "";
  const price = to_call ? `${bb(to_call)} bb to call${odds}.` : "";
  $("prompt").replaceChildren(el("b", "Your turn."), ` ${frame.made ? `${frame.made}. ` : ""}${price}`);
  $("fold").disabled = !to_call;
  $("call").firstChild.textContent = to_call ? `Call ${bb(to_call)}` : "Check";
  $("sizing").classList.toggle("unused", least === most);
  const buttons = sizes.map(({ label, to }, at) => {
    const button = Object.assign(el("button", el("span", label), el("kbd", at + 1)), { disabled: to === null });
    button.lastChild.ariaHidden = "true";
    button.onclick = () => setAmount(to);
    return button;
  });
  $("sizes").replaceChildren(...buttons);
  setAmount(sizes[raised && !frame.round ? 2 : 1]?.to ?? least);
  $("controls").dataset.mode = "turn";
}

// The slider is logarithmic, so that small bets get as much of it as large ones.
function setAmount(chips, typed = false) {
  const { least, most, sizes, verb, all_in } = state.hand.choices;
  amount = Math.min(Math.max(Math.round(chips), least), most);
  $("raise").disabled = !least || Number.isNaN(amount);
  const label = $("raise").disabled ? verb.split(" ")[0] : `${amount === all_in ? "All-in" : verb} ${bb(amount)}`;
  $("raise").firstChild.textContent = label;
  if (!typed) $("amount").value = bb(amount).replaceAll(",", "");
  if (document.activeElement !== $("slider")) $("slider").value = (1000 * Math.log(amount / least)) / Math.log(most / least) || 0;
  $("slider").ariaValueText = `${bb(amount)} big blinds`;
  sizes.forEach(({ to }, at) => ($("sizes").children[at].ariaPressed = String(to === amount)));
}

function conclude({ result, order, number }) {
  const own = result.nets[order.indexOf(0)];
  const winners = order.flatMap((place, seat) => {
    const made = result.made[seat]?.toLowerCase();
    const article = /^(pair|straight|flush|full|royal)/.test(made) ? "a " : "";
    const who = place ? [named(state.names[place]), " takes"] : ["You take"];
    const what = result.wins.filter(Boolean).length > 1 ? bb(result.wins[seat]) : "the pot";
    return result.wins[seat] ? [" ", ...who, ` ${what}${made ? ` with ${article}${made}` : ""}.`] : [];
  });
  const verdict = own ? `You ${own > 0 ? "win" : "lose"} ${bb(Math.abs(own))} bb.` : "You break even.";
  $("prompt").replaceChildren(el(`b.${tone(own)}`, verdict), ...winners);
  $("controls").dataset.mode = "over";
  if (document.activeElement.closest("#controls") || document.activeElement === document.body) $("next").focus({ preventScroll: true });
  if (panel !== "session") openPanel("review");
  loadReview(number);
}

async function loadReview(number, focus) {
  reviewing = number;
  if (!focus) $("review").replaceChildren(el("p.quiet", "Working out the ranges…"));
  const parts = await ask(`review/${number}`).then(
    (review) => drawReview(review, state.first_reviewable, state.hands, loadReview),
    (error) => [el("p.quiet", error.message)],
  );
  if (reviewing !== number) return;
  $("review").replaceChildren(...parts);
  $("review").scrollTop = 0;
  if (focus) ($(focus)?.disabled === false ? $(focus) : $("review")).focus({ preventScroll: true });
}

function drawSession() {
  const { totals, hands, curve, names } = state;
  $("total").textContent = `${signed(totals[0])} bb`;
  $("total").className = tone(totals[0]);
  $("played").textContent = `in ${hands.toLocaleString("en-US")} hand${hands === 1 ? "" : "s"}`;
  const [low, high] = [Math.min(...curve, -1), Math.max(...curve, 1)];
  const y = (chips) => 30 - (28 * (chips - low)) / (high - low);
  const [zero, line] = $("curve").children;
  for (const end of ["y1", "y2"]) zero.setAttribute(end, y(0));
  line.setAttribute("points", curve.map((chips, at) => `${(120 * at) / (curve.length - 1 || 1)},${y(chips)}`).join(" "));
  const rate = (won) => (hands ? signed(Math.round((100 * won) / hands / unit.bigBlind) * unit.bigBlind) : "–");
  const rows = [...names.keys()]
    .sort((a, b) => totals[b] - totals[a])
    .map((at) => el(at ? "tr" : "tr.own", el("td", named(names[at])), el(`td.${tone(totals[at])}`, signed(totals[at])), el("td", rate(totals[at]))));
  $("standings").replaceChildren(...rows);
  $("saved").textContent = state.saved_in ? `Your hands are saved in ${state.saved_in}` : "";
}

function openPanel(name) {
  panel = name;
  for (const tab of document.querySelectorAll("[data-panel]")) {
    tab.ariaPressed = String(tab.dataset.panel === name);
    $(tab.dataset.panel).hidden = tab.dataset.panel !== name;
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const typing = event.target === $("amount");
  if (typing && key === "escape") $("amount").blur();
  if (typing && !/^([a-z]|enter)$/.test(key)) return;
  const sized = mode() === "turn" && state.hand.choices.sizes.length > 0;
  const step = sized && { "+": 1, "=": 1, "-": -1 }[key];
  const buttons = {
    turn: { f: $("fold"), c: $("call"), r: $("raise"), enter: typing && $("raise") },
    over: { n: $("next"), v: $("to-review") },
  };
  const button = buttons[mode()]?.[key] || (sized && /^\d$/.test(key) && $("sizes").children[key - 1]);
  if (step) setAmount((amount || 0) + step * unit.bigBlind);
  else if (key === "s") hurry = true;
  else if (key === "b" && sized) $("amount").focus();
  else if (!button) return;
  else if (!event.repeat) button.click();
  if (typing && mode() !== "turn") $("amount").blur();
  event.preventDefault();
}

const when = (wanted, work) => (event) => mode() === wanted && work(event);
// The second half of a double click on "Next hand" must not land on the move that takes its place.
for (const kind of ["fold", "call", "raise"]) {
  $(kind).onclick = when("turn", (event) => (justDealt && event.detail > 1) || send({ kind, to: amount }));
}
$("next").onclick = when("over", () => send({ kind: "next" }));
$("to-review").onclick = () => {
  openPanel("review");
  $("review").focus({ preventScroll: true });
  document.querySelector("aside").scrollIntoView();
};
$("felt").onclick = () => (hurry = true);
$("slider").oninput = when("turn", ({ target }) => {
  const { least, most } = state.hand.choices;
  const [share, half] = [target.value / 1000, unit.bigBlind / 2];
  setAmount(share === 0 ? least : share === 1 ? most : Math.round((least * (most / least) ** share) / half) * half);
});
$("amount").onfocus = ({ target }) => target.select();
$("amount").oninput = when("turn", ({ target }) => setAmount(Number(target.value.trim().replace(",", ".") || NaN) * unit.bigBlind, true));
$("amount").onchange = when("turn", () => setAmount(amount || 0));
$("speed").value = localStorage.getItem("pace") ?? "1";
$("speed").onchange = ({ target }) => localStorage.setItem("pace", target.value);
for (const tab of document.querySelectorAll("[data-panel]")) tab.onclick = () => openPanel(tab.dataset.panel);
document.addEventListener("keydown", onKey);

openPanel("action");
$("review").append(el("p.quiet", "When a hand is over, this shows every opponent's cards, probabilities and range."));
try {
  await show(await ask("state"), false);
  if (state.hands && !state.hand.result) loadReview(state.hands);
} catch (error) {
  complain(error.message);
}
