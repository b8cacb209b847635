"use strict";
// Shows one player at a time, and draws the range grids. All else on the page is plain HTML.

const RANKS = "AKQJT98765432";
const HINT = "Suited hands are above the diagonal. Point at a hand, or tab to a grid and use the arrow keys, for its figures.";
const GRIDS = JSON.parse(document.getElementById("grids").textContent);
const people = [...document.querySelectorAll(".person")];

function el(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function handName(at) {
  const [row, column] = [Math.floor(at / 13), at % 13];
  return RANKS[Math.min(row, column)] + RANKS[Math.max(row, column)] + (row === column ? "" : row < column ? "s" : "o");
}

// A probability is one letter, in steps of 2% from "A".
const percentAt = (packed, at, otherwise) => (packed ? 2 * (packed.charCodeAt(at) - 65) : otherwise);
const share = (value) => `${(100 * value).toFixed(value < 0.0995 && value >= 0.0005 ? 1 : 0)}%`;

function drawGrid(range, readout, name) {
  const call = range.free ? "check" : "call";
  const figures = (at) => ["shove", "raise", "call", "reach"].map((kind) => percentAt(range[kind], at, kind === "reach" ? 100 : 0));
  const cells = Array.from({ length: 169 }, (_, at) => {
    const [shoved, raised, called, reach] = figures(at);
    const cell = el("span", reach < 6 ? "absent" : "", handName(at));
    cell.style.cssText = `--shove:${shoved}%;--raise:${shoved + raised}%;--call:${shoved + raised + called}%;--reach:${reach}%`;
    cell.onpointerenter = () => point(at);
    return cell;
  });
  let current = 0;
  function point(at) {
    for (const cell of readout.parentNode.querySelectorAll(".pointed")) cell.classList.remove("pointed");
    cells[(current = at)].classList.add("pointed");
    const [shoved, raised, called, reach] = figures(at);
    const parts = `raise ${raised}%, ${shoved ? `shove ${shoved}%, ` : ""}${call} ${called}%, fold ${Math.max(reach - shoved - raised - called, 0)}%`;
    readout.replaceChildren(el("bdi", "whose", name), el("b", "", `${range.position} with ${handName(at)}: `), parts, reach < 100 ? `, not opened ${100 - reach}%` : "");
  }
  const grid = el("div", "grid", ...cells);
  const { shove, raise, call: called } = range.shares;
  const raising = raise !== undefined && `raise ${share(raise)}${range.to && raise >= 0.0005 ? ` to ${range.to} bb` : ""}`;
  const caption = [shove >= 0.005 && `shove ${share(shove)}`, raising, `${call} ${share(called)}`].filter(Boolean).join(" · ");
  const basis = range.seen === null ? [] : [el("small", "", `Rests on ${range.seen.toLocaleString("en-US")} real decision${range.seen === 1 ? "" : "s"} like this.`)];
  Object.assign(grid, { tabIndex: 0, role: "application", ariaLabel: `${range.position}: ${caption}. The arrow keys read each hand.` });
  grid.onfocus = () => point(current);
  grid.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -13, ArrowDown: 13 }[event.key];
    if (!step) return;
    event.preventDefault();
    if (cells[current + step]) point(current + step);
  };
  return el("figure", "", el("figcaption", "", el("span", "", el("bdi", "whose", name), el("b", "", range.position)), el("small", "", caption)), grid, ...basis);
}

// The table size and the spot that were last chosen hold for every player who has them, so that two can be compared.
const chosen = { seats: null, spot: null };

function drawRanges(person) {
  const box = person.querySelector(".ranges");
  if (!box) return;
  const [seats, spot, grids, readout, few] = [".seats", ".spot", ".grids", ".readout", ".few"].map((name) => box.querySelector(name));
  if (GRIDS[box.dataset.person][chosen.seats]) seats.value = chosen.seats;
  const situations = GRIDS[box.dataset.person][seats.value];
  spot.replaceChildren(...situations.map(([title]) => new Option(title, title, false, title === chosen.spot)));
  few.hidden = !("few" in seats.selectedOptions[0].dataset);
  const name = person.querySelector("h2 bdi").textContent;
  grids.replaceChildren(...(situations[spot.selectedIndex]?.[1] ?? []).map((range) => drawGrid(range, readout, name)));
  readout.textContent = HINT + (grids.querySelector(".absent") ? " White is a hand that was not opened." : "");
  seats.onchange = spot.onchange = ({ target }) => {
    chosen.seats = seats.value;
    if (target === spot) chosen.spot = spot.value;
    drawRanges(person);
  };
}

function showPerson(id) {
  const shown = people.find((person) => `#${person.id}` === id);
  for (const person of shown ? people : []) person.classList.toggle("away", person !== shown);
  for (const link of shown ? document.querySelectorAll(".people a") : []) link.ariaCurrent = String(link.hash === id);
  if (shown) drawRanges(shown);
  const link = shown && document.querySelector(".people [aria-current=true]");
  if (link) link.parentNode.scrollLeft = link.offsetLeft - 60;
  return shown;
}

showPerson("#player-1");
const follow = () => showPerson(location.hash)?.scrollIntoView();
follow();
addEventListener("hashchange", follow);
addEventListener("beforeprint", () => people.forEach(drawRanges));
// Changing player keeps the place on the page, so that two can be compared.
for (const link of document.querySelectorAll(".people a")) {
  link.onclick = (event) => {
    event.preventDefault();
    const top = () => document.querySelector(".person:not(.away) .ranges")?.getBoundingClientRect().top;
    const before = top();
    showPerson(link.hash);
    if (before < innerHeight / 2 && top() !== undefined) scrollBy(0, top() - before);
    history.replaceState(null, "", link.hash);
  };
}
