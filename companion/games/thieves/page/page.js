// A seat at Master Thieves: this player's role and cushions, and everybody's score.

import { Count } from "./count.js";
import { h, icon, part, refill, words } from "./dom.js";
import { start } from "./frame.js";
import { cushion } from "./gems.js";

const content = h("div", { class: "content" });
const controls = h("div", { class: "controls" });
const [story, own, scores] = [h("div", { class: "story", "aria-live": "polite" }), h("div", { class: "own" }), h("div", { class: "scores" })];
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

function scoreRow(player) {
  const looks = [player.acts && "acts", player.wins && "wins", player.left && "left", player.name === view.me && "me"];
  const heaps = player.known && ["black", "white"].map((colour) => cushion(colour, words[colour], player[colour]));
  return h(
    "li",
    { class: looks, "aria-current": player.acts },
    player.wins ? icon("crown") : h("i", { class: `mark seat-${player.seat}` }),
    h("span", { class: "who" }, h("b", {}, player.name), player.role && h("small", {}, player.role)),
    heaps,
    h("strong", {}, signed(player.score)),
  );
}

function draw() {
  count.view = view;
  if (!view.counting) count.draft = null;
  const me = view.players.find((player) => player.name === view.me);
  part(story, view.happened, (lines) => lines.map((line) => h("p", {}, line)));
  part(own, [me, view.role], ownPlace);
  part(scores, [view.players, view.red], () => [
    view.red && h("div", { class: "middle" }, h("span", { "aria-hidden": true }, words.red), cushion("red", words.red, view.red)),
    h("ol", { "aria-label": words.scores }, view.players.map(scoreRow)),
  ]);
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
