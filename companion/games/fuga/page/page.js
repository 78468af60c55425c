// A seat at Fuga. It draws this phone's controls from the view, and sends back what was touched.

import { Board, badge, token } from "./board.js";
import { h, part, svg, words } from "./dom.js";
import { button, closeSheet, codes, play, row, sheet, start, undoButton } from "./frame.js";
import { madeUpName, remembered } from "./link.js";

const ICONS = { marks: "book", hint: "hint" }; // a tool with none goes in the menu

let view;
const device = remembered("device") ?? madeUpName(); // the match keeps its selection under this name
let wantsCover = remembered("covered") === "true";
remembered("device", device);

const board = new Board((place, point) => (place ? send("area", place) : view.points ? send("ground", point.join(" ")) : view.overlay.selected && send("ground")), (place) => send("hold", place));
const trails = h("div", { class: "trails" });
const tools = h("div", { class: "tools" });
const news = h("ol", { class: "news", "aria-live": "polite" });
const notes = h("div", { class: "notes", "aria-live": "polite" });
const controls = h("div", { class: "controls" });
const [danger, panel] = [h("ol", { class: "danger", "aria-hidden": true }), h("div", { class: "panel" })];
const cover = h("div", { class: "cover" });
const game = h("div", { class: "game", hidden: true }, danger, trails, h("div", { class: "table" }, board.element, tools), news, h("aside", {}, panel, codes), notes, controls);
document.querySelector("main").append(game, cover);

function send(gesture, target = "") {
  closeSheet();
  return play({ device, gesture, target });
}

function choice(spec) {
  const [kind, id] = spec.key.split(":");
  const chip = kind === "pawn" && { class: "chip", alone: true, short: spec.label, face: token(id, view.overlay.hidden) };
  return { ...spec, ...chip, action: spec.on && (() => send("key", spec.key)) };
}

function drawTrails() {
  const cardOf = (card, key) => {
    if (!card) return h("li", { class: "slot", "aria-hidden": true });
    const told = [card.place ? "" : words.faceDown, ...card.pawns.map((id) => view.names[id])].join(" ");
    const face = [board.cutout(card.place), h("span", { class: "name" }, card.place), card.pawns.map((id) => token(id, card.pawns))];
    const onclick = view.cards.includes(key) ? () => send("key", key) : null;
    return h("li", { class: card.face_up ? "up" : "down", "data-key": key, onclick }, face, h("span", { class: "unseen" }, told));
  };
  const showNewest = () => trails.querySelectorAll("ol").forEach((cards) => (cards.scrollLeft = cards.scrollWidth));
  part(trails, [view.trails, view.cards, board.aspect, game.hidden], () => {
    requestAnimationFrame(showNewest);
    return view.trails.map((trail) => {
      const drops = trail.wounds.map((hurt) => h("i", { class: hurt && "hurt" }));
      const wounds = h("span", { class: "wounds", role: "img", "aria-label": trail.hurt }, drops);
      const slots = Array.from({ length: Math.max(trail.cards.length, Math.min(4, trail.slots)) }, (_none, index) => cardOf(trail.cards[index], `card:${trail.pawn}:${index}`));
      return h("div", {}, token(trail.pawn, []), wounds, h("ol", { "aria-label": trail.title }, slots));
    });
  });
}

function entry({ text, kind, places }) {
  return h("li", { class: kind }, h("span", {}, text), places.map((place) => board.cutout(place)));
}

function drawPanel() {
  const step = (level) => h("li", { class: level === view.danger[0] ? "now" : level < view.danger[0] && "left" }, level);
  part(danger, view.danger, (levels) => Array.from({ length: Math.max(...levels) + 1 }, (_none, level) => step(level)).reverse());
  part(panel, view.panel, ({ picture, text, die, rolled }) => {
    const face = (hits, index) => h("li", { class: index === die.indexOf(rolled) && "rolled" }, hits ? Array.from({ length: hits }, () => h("i", { class: "hurt" })) : "–");
    return [picture && h("figure", {}, h("img", { src: `/static/${picture}`, alt: "" }), h("figcaption", {}, text)), h("ol", { class: "die wounds", "aria-hidden": true }, die.map(face))];
  });
}

function legend() {
  const line = (sample, text) => h("li", {}, sample, text);
  const road = (colour) => svg("svg", { viewBox: "0 0 38 8", width: 38 }, svg("polyline", { class: colour, points: "2,4 36,4" }));
  const pawns = Object.entries(view.names).map(([id, name]) => line(token(id, []), name));
  const signs = ["sighted", "vanished", "trace", "missed", "found", "mark", "police"].map((kind) => line(badge([kind]), words[kind]));
  sheet(words.legend, h("ul", { class: "legend" }, view.roads.map(([colour, text]) => line(road(colour), text)), signs), h("ul", { class: "legend cast" }, pawns));
}

function toolButtons() {
  return [
    view.private && { key: "cover", label: words.cover, icon: "lock", main: true, action: () => setCover(true) },
    (view.undo || view.private) && undoButton(view),
    ...view.tools.filter(({ key }) => ICONS[key]).map((spec) => ({ ...choice(spec), icon: ICONS[spec.key] })),
    !board.tiles && { key: "whole", label: words.whole, short: words.all, icon: "whole", action: () => board.whole() },
  ].filter(Boolean).map((spec) => ({ short: spec.label, ...spec, alone: true }));
}

function setCover(covered) {
  wantsCover = covered;
  remembered("covered", covered);
  closeSheet();
  draw();
}

function drawCover() {
  const covered = wantsCover && view.private;
  game.hidden = covered || view.ending;
  part(cover, [covered, view.ending && [view.preview, view.rows, view.undo, view.winners]], () => {
    const uncover = { key: "uncover", label: words.uncover, icon: "eye", main: true, action: () => setCover(false) };
    if (view.ending) return [h("h2", {}, view.preview || view.headline), h("div", { class: "winners" }, view.winners.map((id) => h("figure", {}, token(id, []), view.names[id]))), row([view.undo && undoButton(view), ...view.rows.flat().map(choice)])];
    return covered && [h("h2", {}, words.covered), button(uncover)];
  });
}

function draw() {
  drawCover();
  board.lay(view.board);
  board.show(view.overlay, view.names, view.holds);
  drawTrails();
  drawPanel();
  part(news, view.news, () => ((news.scrollTop = 0), view.news.map(entry)));
  const told = [[view.preview, view.sighted], ...view.warnings.map((text) => [text, true])];
  part(notes, told, () => told.map(([text, loud]) => text && h("p", { class: loud && "loud" }, text)));
  const buttons = toolButtons();
  board.makeRoom(view.watches ? 0 : buttons.length);
  // A button's action is no data, so whether it has one is added to what is compared.
  part(tools, buttons.map((spec) => [spec, Boolean(spec.action)]), () => buttons.map(button));
  part(controls, [view.rows, view.overlay.hidden, view.ending], () => !view.ending && view.rows.map((specs) => row(specs.map(choice))));
}

function received(next) {
  const before = view;
  view = next;
  draw();
  const moved = view.focus.length > 1 && view.focus.join() !== before?.focus.join();
  if (view.focus.length && (moved || view.overlay.selected !== before?.overlay.selected)) board.frame(view.focus);
  else if (!view.focus.length && (before?.focus.length || before?.ending)) board.whole();
}

function askForPlace() {
  const field = h("input", { "data-key": "text", "aria-label": words.newPlace });
  const add = (event) => (event.preventDefault(), send("name", field.value));
  sheet(words.newPlace, h("form", { class: "row" }, field, button({ key: "ok", label: words.ok, main: true, action: add })));
}

function menu() {
  const log = { key: "log", label: words.log, action: () => sheet(words.log, h("ol", { class: "log" }, view.log.map(entry))) };
  return [log, { key: "legend", label: words.legend, action: legend }, ...[...view.tools.filter(({ key }) => !ICONS[key]), ...view.menu].map(choice)];
}

document.addEventListener("click", (event) => event.target.closest("[data-key=add-place]") && askForPlace());
start(received, menu, (sent) => ({ ...sent, ...(sent.devices[device] ?? sent.devices[""]) }));
