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
const percentAt = (packed, at) => (packed ? 2 * (packed.charCodeAt(at) - 65) : 100);
const share = (value) => `${(100 * value).toFixed(value < 0.0995 && value >= 0.0005 ? 1 : 0)}%`;

function drawGrid(range, readout) {
  const call = range.free ? "check" : "call";
  const figures = (at) => ["raise", "call", "reach"].map((kind) => percentAt(range[kind], at));
  const cells = Array.from({ length: 169 }, (_, at) => {
    const [raised, called, reach] = figures(at);
    const cell = el("span", reach < 6 ? "absent" : "", handName(at));
    cell.style.cssText = `--raise:${raised}%;--call:${raised + called}%;--reach:${reach}%`;
    cell.onpointerenter = () => point(at);
    return cell;
  });
  let current = 0;
  function point(at) {
    for (const cell of readout.parentNode.querySelectorAll(".pointed")) cell.classList.remove("pointed");
    cells[(current = at)].classList.add("pointed");
    const [raised, called, reach] = figures(at);
    const parts = `raise ${raised}%, ${call} ${called}%, fold ${Math.max(reach - raised - called, 0)}%`;
    readout.replaceChildren(el("b", "", `${range.position} with ${handName(at)}: `), parts, reach < 100 ? `, not opened ${100 - reach}%` : "");
  }
  const grid = el("div", "grid", ...cells);
  const { raise, call: called } = range.shares;
  const caption = [`raise ${share(raise)}${range.to && raise >= 0.0005 ? ` to ${range.to} bb` : ""}`, `${call} ${share(called)}`].join(" · ");
  Object.assign(grid, { tabIndex: 0, role: "application", ariaLabel: `${range.position}: ${caption}. The arrow keys read each hand.` });
  grid.onfocus = () => point(current);
  grid.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -13, ArrowDown: 13 }[event.key];
    if (!step) return;
    event.preventDefault();
    if (cells[current + step]) point(current + step);
  };
  return el("figure", "", el("figcaption", "", el("b", "", range.position), el("small", "", caption)), grid);
}

function setUpRanges(box) {
  const [seats, spot, grids, readout, few] = [".seats", ".spot", ".grids", ".readout", ".few"].map((name) => box.querySelector(name));
  const situations = () => GRIDS[box.dataset.person][seats.value];
  spot.onchange = () => {
    grids.replaceChildren(...(situations()[spot.selectedIndex]?.[1] ?? []).map((range) => drawGrid(range, readout)));
    readout.textContent = HINT + (grids.querySelector(".absent") ? " White is a hand that was not opened." : "");
  };
  seats.onchange = () => {
    const chosen = spot.value;
    spot.replaceChildren(...situations().map(([title]) => new Option(title, title, false, title === chosen)));
    few.hidden = !("few" in seats.selectedOptions[0].dataset);
    spot.onchange();
  };
  seats.onchange();
}

function showPerson(id) {
  const shown = people.find((person) => `#${person.id}` === id);
  for (const person of shown ? people : []) person.classList.toggle("away", person !== shown);
  for (const link of shown ? document.querySelectorAll(".people a") : []) link.ariaCurrent = String(link.hash === id);
  if (shown && !shown.querySelector(".grid")) setUpRanges(shown.querySelector(".ranges"));
  return shown;
}

showPerson("#player-1");
const follow = () => showPerson(location.hash)?.scrollIntoView();
follow();
addEventListener("hashchange", follow);
addEventListener("beforeprint", () => people.forEach((person) => person.querySelector(".grid") || setUpRanges(person.querySelector(".ranges"))));
// Changing player keeps the place on the page, so that two can be compared.
for (const link of document.querySelectorAll(".people a")) {
  link.onclick = (event) => {
    event.preventDefault();
    showPerson(link.hash);
    history.replaceState(null, "", link.hash);
  };
}
