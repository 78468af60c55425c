// A seat at Fuga. The server says what may be done; this keeps only what is selected on this phone.

import { Board, token } from "./board.js";
import { fill, h, part, words } from "./dom.js";
import { button, closeSheet, play, row, sheet, start, undoButton } from "./frame.js";

let view;
const own = {
  pawn: null,
  mine: null, // the criminal last chosen by hand, so that with two phones each keeps to its own
  declaring: null, // the prompt, while taps give the places on a route
  asked: null, // the place that untracked police are about to investigate
  notebook: null, // {round, pen} while it is open
  glance: false,
  covered: remembered("covered") === "true",
};

const board = new Board(tapped);
const trails = h("div", { class: "trails" });
const tools = h("div", { class: "tools" });
const news = h("ol", { class: "news", "aria-live": "polite" });
const notes = h("div", { class: "notes", "aria-live": "polite" });
const controls = h("div", { class: "controls" });
const cover = h("div", { class: "cover" });
const game = h("div", { class: "game", hidden: true }, trails, h("div", { class: "table" }, board.element, tools), news, notes, controls);
document.querySelector("main").append(game, cover);

// Storage can be switched off, and the page works without it.
function remembered(key, value) {
  try {
    return value === undefined ? sessionStorage.getItem(key) : sessionStorage.setItem(key, value);
  } catch {
    return null;
  }
}

function change(changes) {
  Object.assign(own, changes);
  draw();
}

const selected = () => view.pawns.find((pawn) => pawn.id === own.pawn && pawn.tap);
const acting = () => view.pawns.filter((pawn) => pawn.tap === "move" || pawn.acts);

function select(pawn) {
  change({ pawn: pawn?.id, declaring: null, asked: null });
  if (pawn) board.frame([pawn.place, ...(view.board.roads?.length ? pawn.reach : [])]);
}

function choose(pawn) {
  own.mine = pawn.tap === "plan" ? pawn.id : own.mine;
  select(pawn);
}

// A tap on a place with other police may mean either.
function moveOrChoose(pawn, place, standing) {
  const move = { do: "move", pawn: pawn.id, to: place };
  if (!standing.length) return play(move);
  const other = (each) => ({ key: `choose:${each.id}`, label: each.name, face: token(each), action: () => (closeSheet(), choose(each)) });
  sheet(place, [{ key: "move-here", label: fill(words.moveHere, { pawn: pawn.name }), main: true, move }, ...standing.map(other)].map(button));
}

function tapped(place) {
  const pawn = selected();
  const standing = view.pawns.filter((each) => each.tap && each.place === place && each !== pawn);
  if (!place) return;
  if (own.notebook) {
    const pen = view.notebook.pens[own.notebook.pen];
    play({ do: pen.places.includes(place) ? "unmark" : "mark", places: [place], pawn: pen.pawn });
  } else if (own.declaring) play({ plan: pawn.id, past: place });
  else if (pawn?.reach.includes(place)) {
    if (pawn.tap === "move") moveOrChoose(pawn, place, standing.filter((each) => each.tap === "move"));
    else play({ plan: pawn.id, to: place });
  } else if (pawn?.to && place === pawn.place) play({ plan: pawn.id, to: null });
  else if (standing.length) choose(standing[0]);
  else if (view.asking?.open) change({ asked: place, pawn: null });
}

function lying() {
  const pawn = own.notebook ? null : selected();
  const signs = new Map(); // a place may have any name, even one of an object's own properties
  const add = (place, ...more) => signs.set(place, [...(signs.get(place) ?? []), ...more]);
  for (const place of view.marks) add(place, ["mark"]);
  const layers = own.notebook ? [view.notebook.pages[own.notebook.round] ?? {}, view.notebook.suspects] : [view.signs];
  for (const [place, more] of layers.flatMap(Object.entries)) add(place, ...more);
  const plans = own.notebook ? [] : view.pawns.filter((each) => each.to);
  for (const each of plans) add(each.to, ["aim", `→${each.initial}`]);
  for (const place of pawn?.seen ?? []) add(place, ["sighted"]);
  pawn?.via?.forEach((place, index) => add(place, ["via", String(index + 1)]));
  const routes = plans.map((each) => ({ kind: each === pawn ? "plan" : "partner", places: each.route }));
  const tracks = own.notebook ? [] : [...view.tracks, ...routes];
  const reach = own.declaring ? [] : (pawn?.reach ?? []);
  return { pawns: view.pawns, selected: pawn?.id, signs, tracks, reach, chosen: [pawn?.to, own.asked] };
}

function drawTrails() {
  const pawnOf = (id) => view.pawns.find((pawn) => pawn.id === id);
  const cardOf = (card) => {
    if (!card) return h("li", { class: "slot", "aria-hidden": true });
    const told = [card.place ? "" : words.faceDown, ...card.pawns.map((id) => pawnOf(id).name)].join(" ");
    const face = [board.cutout(card.place), h("span", { class: "name" }, card.place), card.pawns.map((id) => token(pawnOf(id)))];
    return h("li", { class: card.face_up ? "up" : "down" }, face, h("span", { class: "unseen" }, told));
  };
  const showNewest = () => trails.querySelectorAll("ol").forEach((cards) => (cards.scrollLeft = cards.scrollWidth));
  part(trails, [view.trails, board.aspect, game.hidden], () => {
    requestAnimationFrame(showNewest);
    return view.trails.map((trail) => {
      const drops = trail.wounds.map((hurt) => h("i", { class: hurt && "hurt" }));
      const wounds = drops.length > 0 && h("span", { class: "wounds", role: "img", "aria-label": trail.hurt }, drops);
      const slots = Array.from({ length: Math.max(trail.cards.length, Math.min(4, trail.slots)) }, (_none, index) => trail.cards[index]);
      return h("div", {}, token({ ...pawnOf(trail.pawn), hidden: false }), wounds, h("ol", { "aria-label": trail.title }, slots.map(cardOf)));
    });
  });
}

function entry({ text, kind, places }) {
  return h("li", { class: kind }, h("span", {}, text), places.map((place) => board.cutout(place)));
}

function toolButtons() {
  const notebook = () => change({ notebook: own.notebook ? null : { round: view.notebook.last, pen: 0 }, declaring: null });
  const glance = () => change({ glance: !own.glance });
  return [
    view.private && { key: "cover", label: words.cover, icon: "lock", main: true, action: () => setCover(true) },
    (view.undo || view.private) && undoButton(view),
    view.notebook && { key: "marks", label: words.notebook, icon: "book", selected: Boolean(own.notebook), action: notebook },
    view.hint && { ...view.hint, icon: "hint" },
    view.board.pictures.includes("glance") && { key: "photo", label: words.photo, icon: "photo", selected: own.glance, action: glance },
    !board.tiles && { key: "whole", label: words.whole, icon: "whole", action: () => board.whole() },
  ].filter(Boolean).map((spec) => ({ ...spec, alone: true }));
}

function notebookRows() {
  const { first, last, pens } = view.notebook;
  const { round, pen } = own.notebook;
  const set = (changes) => () => change({ notebook: { round, pen, ...changes } });
  const turn = (key, to, label, icon) => ({ key, label, icon, alone: true, repeats: true, action: to >= first && to <= last && set({ round: to }) });
  const rubOut = pens[pen].places.length > 0 && { do: "unmark", places: pens[pen].places, pawn: pens[pen].pawn };
  return [
    pens.map((each, index) => ({ key: `pen:${each.pawn ?? "either"}`, label: each.name, selected: index === pen, action: set({ pen: index }) })),
    [
      turn("round-back", round - 1, words.earlier, "back"),
      turn("round-on", round + 1, words.later, "next"),
      { key: "clear-marks", label: words.rubOut, move: rubOut },
      { key: "done", label: words.done, main: true, action: () => change({ notebook: null }) },
    ],
  ];
}

function turnRows() {
  const pawn = selected();
  const declarable = (spec) => {
    if (!spec?.declaring) return spec;
    return { ...spec, selected: Boolean(own.declaring), action: () => change({ declaring: own.declaring ? null : spec.declaring }) };
  };
  const chip = (each) => {
    const action = each.tap && (() => choose(view.pawns.find(({ id }) => id === each.id)));
    const looks = { class: "chip", alone: true, face: token(each), state: each.hidden, selected: each === pawn };
    return { key: `pawn:${each.id}`, label: each.name, action, ...looks };
  };
  const side = (acting()[0] ?? view.pawns.find((each) => each.tap))?.side;
  const chips = view.pawns.filter((each) => each.side === side).map(chip);
  const ask = own.asked && { do: "investigate", place: own.asked };
  const investigate = ask && { key: "investigate", label: fill(words.investigate, { place: own.asked }), main: true, move: ask };
  const deeds = pawn?.rows ?? [];
  // The police's deeds keep their row, so that the board does not jump under a finger.
  const kept = side === "police" && !deeds.flat().length ? [[{ key: "no-deed", label: "", class: "blank" }]] : deeds;
  return [[...chips, pawn?.beside], ...kept, [investigate], ...view.rows].map((specs) => specs.filter(Boolean).map(declarable));
}

function noteLines() {
  const pawn = selected();
  if (view.ending) return [["plain", view.ending.after || view.ending.outcome]];
  if (own.notebook) return [["plain", `${fill(words.round, own.notebook)} · ${words.marking}`]];
  const seen = pawn?.seen?.length > 0;
  if (own.declaring) return [["plain", own.declaring], ...(seen ? [["loud", pawn.note]] : [])];
  const note = pawn?.note ?? view.asking?.note ?? (acting().length > 0 && words.choose);
  return [["loud", view.advice || pawn?.warning], [seen ? "loud" : "plain", note]].filter(([, text]) => text);
}

function setCover(covered) {
  remembered("covered", covered);
  closeSheet();
  change({ covered });
}

function drawCover() {
  const [covered, ending] = [own.covered && view.private, !view.ending?.revealed && view.ending];
  game.hidden = Boolean(covered || ending);
  part(cover, [covered, ending, view.undo], () => {
    const uncover = { key: "uncover", label: words.uncover, icon: "eye", main: true, action: () => setCover(false) };
    if (ending) return [h("h2", {}, ending.outcome), row([view.undo && undoButton(view), ending.reveal])];
    return covered && [h("h2", {}, words.covered), button(uncover)];
  });
}

function draw() {
  drawCover();
  const under = view.board.pictures.find((name) => name !== "glance");
  if (own.glance) board.lay({ places: [] }, "glance");
  else board.lay(view.board, under);
  board.show(lying());
  drawTrails();
  part(news, view.news, () => view.news.map(entry));
  part(notes, noteLines(), (lines) => lines.map(([kind, text]) => h("p", { class: kind }, text)));
  // A button's action is no data, so whether it has one is added to what is compared.
  const compared = (rows) => rows.flat().map((spec) => [{ ...spec, face: null }, Boolean(spec.action)]);
  const [buttons, rows] = [toolButtons(), own.notebook ? notebookRows() : turnRows()];
  board.makeRoom(buttons.length);
  part(tools, compared(buttons), () => buttons.map(button));
  part(controls, [own.notebook, compared(rows)], () => rows.map(row));
}

// The pawn to have ready. Hiding first can drop danger, so a criminal who is in sight comes first.
function offered() {
  const ready = acting();
  if (ready[0]?.tap === "move") return ready.length === 1 ? ready[0] : null;
  const criminals = ready.length ? ready : view.pawns.filter((each) => each.tap);
  return criminals.find((each) => each.id === own.mine) ?? criminals.find((each) => !each.hidden) ?? criminals[0];
}

function received(next) {
  const readiness = () => acting().map((each) => each.id).join();
  const before = view && { pawn: selected(), turn: view.turn, ready: readiness(), log: view.log[0]?.text };
  view = next;
  if (!view.notebook || (view.turn && !before?.turn)) own.notebook = null;
  if (!view.asking?.open || before?.log !== view.log[0]?.text) own.asked = null;
  const pawn = selected();
  if (!pawn?.to) own.declaring = null;
  const overtaken = pawn && readiness() !== before.ready && (pawn.spent || view.turn !== before.turn);
  if (!pawn || overtaken) select(offered());
  else if (pawn.place !== before.pawn?.place && pawn.reach.length) select(pawn);
  else draw();
  if (!selected() && (before?.pawn || view.ending)) board.whole();
}

function menu() {
  const log = { key: "log", label: words.log, action: () => sheet(words.log, h("ol", { class: "log" }, view.log.map(entry))) };
  return [log, ...view.menu];
}

start(received, menu);
