// The study page's router. An address is #/view?query, so every view can be bookmarked, and Back works.

import { spotView } from "./builder.js";
import { clonesView } from "./clones.js";
import { $, ask, counted, fill, named } from "./parts.js";
import { playerView } from "./player.js";
import { rankingView } from "./ranking.js";
import { replayView } from "./replay.js";
import { searchView } from "./search.js";
import { archive, later } from "./widgets.js";

// Each view, and the section that it belongs to.
const VIEWS = {
  players: [rankingView, "players"],
  player: [playerView, "players"],
  hands: [searchView, "hands"],
  hand: [replayView, "hands"],
  spot: [spotView, "spot"],
  clones: [clonesView, "clones"],
};

function route() {
  const [, name, query] = location.hash.match(/^#\/(\w+)\??(.*)/) ?? [];
  const [view, section] = Object.hasOwn(VIEWS, name) ? VIEWS[name] : VIEWS.players;
  for (const link of document.querySelectorAll(".sections a")) link.ariaCurrent = String(link.hash === `#/${section}`);
  document.body.classList.toggle("stage", view === replayView);
  document.title = `${section[0].toUpperCase()}${section.slice(1)} · holdemml study`;
  const page = later(opened.then(() => view(Object.fromEntries(new URLSearchParams(query)))));
  page.classList.add(view === replayView ? "arena" : "page");
  fill($("view"), page);
}

const opened = ask("study/overview").then((overview) => {
  Object.assign(archive, overview);
  fill($("source"), named(archive.title), ` · ${counted(archive.hands, "hand")}`);
});
addEventListener("hashchange", route);
route();
