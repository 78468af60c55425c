// A seat at Master Thieves: this player's role and cushions, and everybody's score.

import { Count } from "./count.js";
import { h, icon, part, refill, words } from "./dom.js";
import { start } from "./frame.js";
import { cushion } from "./gems.js";

const content = h("div", { class: "content" });
const controls = h("div", { class: "controls" });
const [middle, ranking] = [h("div", { class: "middle" }), h("ol", { "aria-label": words.scores })];
const [story, own, scores] = [h("div", { class: "story", "aria-live": "polite" }), h("div", { class: "own" }), h("div", { class: "scores" }, middle, ranking)];
const roles = h("ul", { class: "roles" });
const [table, review] = [h("div", { class: "table" }, story, own, scores, roles), h("div", { class: "review" })];
const count = new Count(draw);
let view, drawn;
content.append(table, review);
document.querySelector("main").append(content, controls, count.file);

const signed = (score) => (score === null ? "–" : String(score).replace("-", "−"));

function card({ name, rule, picture }, heading) {
  return [h("img", { class: "card", src: `/static/${picture}`, alt: "" }), h("div", {}, h(heading, {}, name), h("p", {}, rule))];
}

function ownPlace([me, role]) {
  const titled = (colour) => h("figure", {}, cushion(colour, words[colour], me[colour]), h("figcaption", { "aria-hidden": true }, words[colour]));
  return [
    role && h("section", { class: "role" }, card(role, "h2")),
    me?.known && h("div", { class: "pair" }, titled("black"), titled("white")),
  ];
}

// A turn changes one or two rows, so the others keep their elements.
function drawScores() {
  while (ranking.children.length < view.players.length) ranking.append(h("li"));
  while (ranking.children.length > view.players.length) ranking.lastChild.remove();
  view.players.forEach(({ acts, ...player }, index) => {
    const row = ranking.children[index];
    const looks = { acts, wins: player.wins, left: player.left, me: player.name === view.me };
    for (const [look, on] of Object.entries(looks)) row.classList.toggle(look, on);
    row.setAttribute("aria-current", acts);
    part(row, player, scoreRow);
  });
  part(middle, view.red, (red) => red && [h("span", { "aria-hidden": true }, words.red), cushion("red", words.red, red)]);
}

function scoreRow(player) {
  return [
    player.wins ? icon("crown") : h("i", { class: `mark seat-${player.seat}` }),
    h("span", { class: "who" }, h("b", {}, player.name), player.role && h("small", {}, player.role)),
    player.known && ["black", "white"].map((colour) => cushion(colour, words[colour], player[colour])),
    h("strong", {}, signed(player.score)),
  ];
}

function draw() {
  count.view = view;
  if (!view.counting) count.draft = null;
  const me = view.players.find((player) => player.name === view.me);
  part(story, view.happened, (lines) => lines.map((line) => h("p", {}, line)));
  part(own, [me && { ...me, acts: null }, view.role], ownPlace);
  drawScores();
  part(roles, view.roles, (all) => all.map((each) => h("li", {}, card(each, "h3"))));
  table.hidden = Boolean(count.draft);
  if (count.draft !== drawn) {
    drawn = count.draft;
    const [shown, buttons] = drawn ? count.shown() : [[], []];
    refill(review, shown);
    refill(controls, buttons);
    content.scrollTop = 0;
  }
  if (!drawn) part(controls, [view.counting, view.turn, view.finish], () => view.counting && count.buttons());
}

start((next) => {
  view = next;
  draw();
});
