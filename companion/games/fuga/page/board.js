// The board: a map or a photo that pans and pinches, or a list of names. It knows no rules.

import { h, icon, part, svg, words } from "./dom.js";
import { address } from "./link.js";

const USUAL_ASPECT = 1.4;
const STRETCH = 1.4; // how far a drawn map may give, to fill an upright phone
const HOLD_MS = 500;
// In pixels.
const SLOP = 10;
const FINGER = 30; // how far from a place a tap still means it
const MARGIN = 28;
const TOOL = 60; // their column lies over the bottom right corner
const ROOM_TO_TAP = 52; // between neighbouring places
const ROOM_FOR_NAMES = 54;
const ROOM_FOR_SMALL_NAMES = 42;
const [LETTER, LINE] = [4.1, 10]; // of the smallest names

const SIGN_ICONS = { sighted: "eye", vanished: "dots", trace: "search", missed: "close" };
const SIGN_TEXTS = { found: "!", mark: "?", police: "P" };

// `hidden` are the pawns to draw as shadows.
export function token(pawn, hidden, ...classes) {
  const style = { backgroundImage: `url(/static/${pawn}${hidden.includes(pawn) ? "-hiding" : ""}.png)` };
  return h("i", { class: ["token", ...classes], style, "aria-hidden": true });
}

export function badge([kind, text]) {
  return h("i", { class: ["sign", kind] }, text || SIGN_TEXTS[kind] || icon(SIGN_ICONS[kind]));
}

export class Board {
  // `tapped` is given the name of a place, or nothing and the point on the ground. `held` is given a place that was pressed for long.
  constructor(tapped, held) {
    Object.assign(this, { tapped, held });
    this.sheet = h("div", { class: "sheet" });
    this.element = h("div", { class: "board", role: "group", "aria-label": words.board }, this.sheet);
    this.fingers = new Map();
    this.places = new Map();
    this.at = { x: 0, y: 0, width: 0 };
    this.size = { width: 0, height: 0 }; // kept, since asking the element would lay the page out twice for a view
    this.tools = 0;
    this.element.onclick = (event) => this.click(event);
    this.element.onpointerdown = (event) => this.press(event);
    this.element.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.element.addEventListener("focusin", (event) => this.follow(event.target));
    addEventListener("pointermove", (event) => this.slide(event));
    for (const lifted of ["pointerup", "pointercancel"]) addEventListener(lifted, (event) => this.lift(event));
    new ResizeObserver(([{ contentRect }]) => this.resized(contentRect)).observe(this.element);
  }

  lay(board) {
    part(this.sheet, board, ({ picture }) => {
      const fresh = this.tiles !== Boolean(board.tiles) || !this.places.size;
      this.tiles = Boolean(board.tiles);
      this.element.className = `board ${this.tiles ? "tiles" : "map"} ${picture ?? ""} ${board.nameless ? "nameless" : ""}`;
      this.places = new Map(board.places.map(([name, x, y]) => [name, { x, y, button: this.placeButton(name, x, y) }]));
      const buttons = [...this.places.values()].map((place) => place.button);
      if (this.tiles) return this.sheet.removeAttribute("style"), buttons;
      this.picture = address(`pictures/${picture}`, { board: board.id });
      const ground = h("img", { src: this.picture, alt: "", draggable: "false" });
      if (picture === "photo") ground.onload = () => this.shape(ground.naturalWidth / ground.naturalHeight);
      this.tracks = svg("g");
      const roads = board.roads.map(([start, end, colour]) => this.line([start, end], colour));
      this.drawnAspect = picture === "scenery" && (board.aspect ?? USUAL_ASPECT);
      this.shape(this.stretched() || (board.aspect ?? USUAL_ASPECT), fresh);
      const layer = (lines) => svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true }, lines);
      return [h("div", { class: "ground" }, ground, layer(roads)), layer(this.tracks), buttons];
    });
  }

  placeButton(name, x, y) {
    const style = this.tiles ? {} : { left: `${100 * x}%`, top: `${100 * y}%` };
    return h("button", { class: "place", "data-east": x > 0.7, "data-key": `place:${name}`, "data-place": name, style });
  }

  line(names, kind) {
    const points = names.map((name) => this.places.get(name)).filter(Boolean);
    return svg("polyline", { class: kind, points: points.map(({ x, y }) => `${x},${y}`).join(" ") });
  }

  // `names` are the pawns'. With `holds`, a long press on a place counts.
  show(overlay, names, holds) {
    Object.assign(this, { reach: new Set(overlay.reach), holds });
    if (!this.tiles) part(this.tracks, overlay.tracks, (tracks) => tracks.map(([places, kind]) => this.line(places, `track ${kind}`)));
    for (const [name, { button }] of this.places) {
      const pawns = Object.keys(overlay.pawns).filter((pawn) => overlay.pawns[pawn] === name);
      const looks = pawns.map((pawn) => [pawn, overlay.hidden, overlay.finished.includes(pawn) && "spent", pawn === overlay.selected && "chosen"]);
      const signs = overlay.signs.filter(([place]) => place === name).map(([, sign]) => sign);
      const [reach, chosen] = [this.reach.has(name), overlay.chosen.includes(name)];
      part(button, [looks, signs, reach, chosen], () => {
        const told = [`${name}.`, ...pawns.map((pawn) => `${names[pawn]}.`), ...signs.map(([kind, text]) => words[kind] ?? text)];
        button.setAttribute("aria-label", [...told, reach ? words.reach : ""].join(" ").trim());
        button.className = `place ${reach ? "reach" : ""} ${chosen ? "chosen" : ""} ${pawns.length ? "held" : ""}`;
        const crowd = looks.map((each) => token(...each));
        return [h("span", { class: "name" }, name), h("span", { class: "crowd" }, crowd), h("span", { class: "signs" }, signs.map(badge))];
      });
    }
    this.thin();
  }

  // With little room, each name shows unless it would lie on one that matters more.
  thin() {
    if (this.tiles) return;
    const [shown, little] = [[], this.sheet.dataset.room === "little"];
    const weight = ([, { button }]) => 4 * button.matches(".chosen") + 2 * Boolean(button.querySelector(".token, .sign")) + button.matches(".reach");
    for (const [name, { x, y, button }] of [...this.places].sort((first, second) => weight(second) - weight(first))) {
      const box = [x * this.at.width, (y * this.at.width) / this.aspect, (LETTER * name.length) / 2];
      const covered = little && shown.some((other) => Math.abs(other[0] - box[0]) < other[2] + box[2] && Math.abs(other[1] - box[1]) < LINE);
      button.toggleAttribute("data-covered", covered);
      if (little && !covered) shown.push(box);
    }
  }

  // The piece of the photo round a place that has no name.
  cutout(name) {
    const place = this.places.get(name);
    if (!place || !this.element.matches(".photo.nameless")) return null;
    const across = 1 / Math.min(2.6 * this.spacing, 0.19); // as on the tablet: a name can stand on any side
    const style = { width: `${100 * across}%`, transform: `translate(${-100 * place.x}%, ${-100 * place.y}%)` };
    return h("span", { class: "cutout" }, h("img", { src: this.picture, alt: "", style }));
  }

  stretched() {
    const upright = this.drawnAspect > 1 && matchMedia("(orientation: portrait)").matches;
    return upright ? Math.max(1, this.drawnAspect / STRETCH) : this.drawnAspect;
  }

  shape(aspect, fresh = Math.abs(aspect - this.aspect) > 0.01) {
    this.aspect = aspect;
    const points = [...this.places.values()].map(({ x, y }) => [x, y / aspect]);
    const nearest = (one) => Math.min(...points.filter((other) => other !== one).map(([x, y]) => Math.hypot(x - one[0], y - one[1])));
    const gaps = points.slice(0, 200).map(nearest).sort((first, second) => first - second);
    this.spacing = Math.max(0.01, Math.min(0.25, gaps[gaps.length >> 1] ?? 0.1)); // in widths of the sheet
    if (fresh) this.whole();
  }

  whole() {
    this.frame([...this.places.keys()], 0);
  }

  // Shows all of these places if that leaves `room` between neighbours, and else as many as it can round the first.
  frame(names, room = ROOM_TO_TAP) {
    if (this.tiles) return this.places.get(names[0])?.button.scrollIntoView({ block: "nearest" });
    this.framed = [names, room];
    if (!this.size.width) return;
    const found = names.map((name) => this.places.get(name)).filter(Boolean);
    const points = found.length ? found : [{ x: 0, y: 0 }, { x: 1, y: 1 }];
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y / this.aspect)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const margin = found.length ? 2 * Math.max(MARGIN, this.size.width / 20) : 0;
    const fit = ([width, height]) => Math.min((width - margin) / (right - left), (height - margin) / (bottom - top));
    const beside = [this.size.width - TOOL, this.size.height];
    const above = [this.size.width, this.size.height - TOOL * this.tools];
    const [width, height] = fit(above) > fit(beside) ? above : beside;
    const fitting = fit([width, height]);
    const most = room ? Math.max(width, (2 * room) / this.spacing) : Infinity;
    const scale = Math.max(Math.min(fitting, most), room / this.spacing);
    const middle = (from, to, first, length) => {
      const reach = (length - margin) / 2 / scale;
      return length / 2 - scale * Math.min(first + reach, Math.max(first - reach, (from + to) / 2));
    };
    this.put(middle(left, right, xs[0], width), middle(top, bottom, ys[0], height), scale);
  }

  // So many buttons lie over the board.
  makeRoom(tools) {
    if (tools === this.tools) return;
    this.tools = tools;
    if (this.framed && !this.tiles) this.frame(...this.framed);
  }

  resized({ width, height }) {
    this.size = { width, height };
    if (this.tiles) return;
    if (this.drawnAspect && this.stretched() !== this.aspect) this.shape(this.stretched(), !this.framed);
    if (this.framed) this.frame(...this.framed);
  }

  // A part of the sheet always stays in sight.
  put(x, y, width) {
    const height = width / this.aspect;
    const within = (at, length, room) => Math.min(room / 2, Math.max(room / 2 - length, at));
    const zoomed = width !== this.at.width;
    this.at = { x: within(x, width, this.size.width), y: within(y, height, this.size.height), width };
    const transform = `translate(${this.at.x}px, ${this.at.y}px)`;
    Object.assign(this.sheet.style, { width: `${width}px`, height: `${height}px`, transform });
    const gap = width * this.spacing;
    const room = gap >= ROOM_FOR_NAMES ? "names" : gap >= ROOM_FOR_SMALL_NAMES ? "small" : "little";
    if (this.sheet.dataset.room !== room) this.sheet.dataset.room = room;
    if (zoomed) this.thin();
  }

  zoom(factor, [x, y], [right, down] = [0, 0]) {
    const least = Math.min(this.at.width, 0.8 * Math.min(this.size.width, this.size.height * this.aspect));
    const width = Math.min(Math.max(this.at.width, 240 / this.spacing), Math.max(least, this.at.width * factor));
    const grown = width / this.at.width;
    this.framed = null;
    this.put(x + right - (x - this.at.x) * grown, y + down - (y - this.at.y) * grown, width);
  }

  pointOf(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  placeAt(event) {
    return this.tiles || (event.type === "click" && !event.detail) ? event.target.closest(".place")?.dataset.place : this.nearest(this.pointOf(event));
  }

  press(event) {
    const place = this.placeAt(event);
    this.dragged = this.fingers.size > 0;
    this.fingers.set(event.pointerId, this.pointOf(event));
    clearTimeout(this.holding);
    if (this.holds && place) this.holding = setTimeout(() => this.dragged || ((this.dragged = true), this.held(place)), HOLD_MS);
  }

  lift(event) {
    clearTimeout(this.holding);
    this.fingers.delete(event.pointerId);
  }

  slide(event) {
    const [before, now] = [this.fingers.get(event.pointerId), this.fingers.size && this.pointOf(event)];
    if (!before || (!this.dragged && Math.hypot(now[0] - before[0], now[1] - before[1]) < SLOP)) return;
    this.dragged = true;
    if (this.tiles) return;
    this.fingers.set(event.pointerId, now);
    const other = [...this.fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (!other) return this.zoom(1, before, [now[0] - before[0], now[1] - before[1]]);
    const apart = ([x, y]) => Math.max(1, Math.hypot(x - other[0], y - other[1]));
    const between = [(before[0] + other[0]) / 2, (before[1] + other[1]) / 2];
    this.zoom(apart(now) / apart(before), between, [(now[0] - before[0]) / 2, (now[1] - before[1]) / 2]);
  }

  wheel(event) {
    if (this.tiles) return;
    event.preventDefault();
    this.zoom(Math.exp(-event.deltaY / 400), this.pointOf(event));
  }

  // The keyboard or a screen reader has gone to a place, which may lie out of sight.
  follow(target) {
    if (this.tiles || !target.matches(".place:focus-visible")) return;
    this.element.scrollTo(0, 0);
    this.frame([target.dataset.place]);
  }

  click(event) {
    const [x, y] = this.pointOf(event);
    const point = [(x - this.at.x) / this.at.width, ((y - this.at.y) * this.aspect) / this.at.width];
    if (!(event.detail && this.dragged)) this.tapped(this.placeAt(event), point);
  }

  // A place in reach counts as a little nearer than it is.
  nearest([x, y]) {
    let best = { distance: FINGER };
    for (const [name, place] of this.places) {
      const across = this.at.x + place.x * this.at.width - x;
      const down = this.at.y + (place.y * this.at.width) / this.aspect - y;
      const distance = Math.hypot(across, down) * (this.reach.has(name) ? 0.8 : 1);
      if (distance < best.distance) best = { name, distance };
    }
    return best.name;
  }
}
