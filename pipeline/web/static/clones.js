// The clones that there are, and training more.

import { ask, el, fill, named, plain, quiet, set } from "./parts.js";
import * as w from "./widgets.js";

function chooser(candidates, values, redraw) {
  const chosen = (one) => (values.choose ? one.id === values.choose : one.suggested);
  const boxes = candidates.map((one) =>
    el("label.check", set(el("input"), { type: "checkbox", name: "players", value: one.id, checked: chosen(one) }), el("span.name", named(w.nameOf(one.id))), el("small", `${plain(one.hands)} hands`)),
  );
  const node = el("form", el("div.checks", boxes), el("div.actions", el("button.drill", "Train")));
  node.onsubmit = (event) => {
    event.preventDefault();
    scrollTo(0, 0);
    redraw(ask("study/train", { players: new FormData(node).getAll("players") }));
  };
  return node;
}

export function clonesView(values) {
  const page = el("div");
  const draw = (started) =>
    fill(page, w.later(async (box) => {
      const refused = await started?.then(() => null, (error) => error.message);
      const { clones, candidates, folder, failure } = await w.finished(box, "clones", { choose: values.choose });
      const columns = [
        ["Clone", (row) => [w.playerLink(row.id), el("div", el("small", row.verdict))], "text.who"],
        ["Hands", (row) => plain(row.hands)],
        ["", (row) => w.link("Leaks", "player", { name: row.id, tab: "leaks" })],
        ["", (row) => set(el("a", "Play"), { href: `table?${new URLSearchParams({ vs: row.id })}` })],
      ];
      return [
        (refused ?? failure) && w.problem(refused ?? failure),
        w.sheet("Trained", clones.length ? w.table(columns, clones) : el("p", "None yet. Until there are, ranges, values and drills use a sound player."), quiet("Clones are kept in ", el("code", folder), ".")),
        w.sheet("Train", quiet("A clone needs some hundreds of hands. The pool's stands in for everyone who has none. You can go on studying while they train."), chooser(candidates, values, draw)),
      ];
    }));
  draw();
  return [el("div.heading", el("h2", "Clones")), page];
}
