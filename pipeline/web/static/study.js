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

// Where each list was left, so that Back and "Show more" keep the place while the view is drawn again.
const places = new Map();
const listOf = (hash) => hash.replace(/[?&](top|all|at)=\d+/g, "").replace("?", "&");
let showing = "";

function route() {
  places.set(showing, { top: scrollY, height: $("view").offsetHeight });
  const place = places.get((showing = listOf(location.hash)));
  const [, name, query] = location.hash.match(/^#\/(\w+)\??(.*)/) ?? [];
  const [view, section] = Object.hasOwn(VIEWS, name) ? VIEWS[name] : VIEWS.players;
  for (const link of document.querySelectorAll(".sections a")) link.ariaCurrent = String(link.hash === `#/${section}`);
  document.body.classList.toggle("stage", view === replayView);
  document.title = `${section[0].toUpperCase()}${section.slice(1)} · holdemml study`;
  const page = later(opened.then(() => view(Object.fromEntries(new URLSearchParams(query)))));
  page.classList.add(view === replayView ? "arena" : "page");
  if (place?.top && view !== replayView) page.style.minHeight = `${place.height}px`;
  fill($("view"), page);
  scrollTo(0, place?.top ?? 0);
}

const opened = ask("study/overview").then((overview) => {
  Object.assign(archive, overview);
  fill($("source"), named(archive.title), ` · ${counted(archive.hands, "hand")}`);
});
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
route();
