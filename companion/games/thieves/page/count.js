// The final count, from a photo or by hand. Nothing is sent until the player has looked it over.

import { fill, given, h, svg, words } from "./dom.js";
import { attempt, button, play, row, toast } from "./frame.js";
import { KINDS, gem } from "./gems.js";
import { address, post } from "./link.js";

const COLOURS = ["black", "white"];
const MOST = 99;
const PHOTO_MS = 120000;

export class Count {
  // `changed` redraws the page. `draft` is what is being looked over, if anything is.
  constructor(changed) {
    this.changed = changed;
    this.draft = null;
    this.file = h("input", { type: "file", accept: "image/*", hidden: true, onchange: () => this.send() });
  }

  set(draft) {
    this.draft = draft;
    this.changed();
  }

  buttons() {
    const photograph = (subject) => () => ((this.subject = subject), this.file.click());
    const byHand = () => this.set({ counts: [this.countOf(this.view.me)] });
    return [
      row([{ key: "photo", label: words.mine, icon: "camera", main: this.view.turn, action: photograph("me") }]),
      row([
        { key: "photo-table", label: words.table, action: photograph("table") },
        { key: "by-hand", label: words.byHand, action: byHand },
      ]),
      row([this.view.finish]),
    ];
  }

  // With the photo's `cushions`, a colour that is not among them keeps what it had.
  countOf(name, cushions) {
    const player = this.view.players.find((each) => each.name === name);
    const heapOf = (colour) => {
      const seen = cushions?.find((each) => each.owner === name && each.colour === colour);
      return { colour, gems: [...(seen?.counts ?? player[colour].gems)], concern: seen ? seen.concern : cushions && words.lacking };
    };
    return { name, heaps: COLOURS.map(heapOf) };
  }

  async send() {
    const [file] = this.file.files;
    if (!file) return;
    if (file.size > given.photoBytes) return (this.file.value = ""), toast(words.tooLarge);
    this.set({});
    const url = address("photo", { of: this.subject, name: file.name });
    let photo;
    await attempt(async () => (photo = await post(url, file, { type: "application/octet-stream", ms: PHOTO_MS })), true);
    this.file.value = "";
    const everybody = this.view.players.filter((each) => !each.left).map((each) => each.name);
    this.ask(photo, this.subject === "table" ? everybody : [this.view.me]);
  }

  // Asks for each player's cushions in turn, as long as there is a choice.
  ask(photo, names) {
    if (!photo || !this.view.counting) return this.set(null);
    const free = photo.cushions.filter((each) => !each.owner);
    const lacks = (name, colour) => !photo.cushions.some((each) => each.owner === name && each.colour === colour);
    const waiting = names.filter((name) => free.some((each) => lacks(name, each.colour)));
    const offered = free.filter((each) => lacks(waiting[0], each.colour));
    const oneOfEach = new Set(offered.map((each) => each.colour)).size === offered.length;
    if (waiting.length === 1 && oneOfEach && !photo.skipped) for (const each of offered) each.owner = waiting[0];
    else if (waiting.length) return this.set({ photo, waiting, offered: offered.map((each) => each.number) });
    const owners = this.view.players.map((each) => each.name).filter((name) => COLOURS.some((colour) => !lacks(name, colour)));
    this.set(owners.length ? { photo, counts: owners.map((name) => this.countOf(name, photo.cushions)) } : null);
  }

  give(cushion) {
    const { photo, waiting, offered } = this.draft;
    for (const each of photo.cushions) {
      if (each === cushion || (each.number === cushion.partner && offered.includes(each.number))) each.owner = waiting[0];
    }
    this.ask(photo, waiting);
  }

  picture({ photo, offered = [] }) {
    const [width, height] = photo.size;
    const marks = photo.cushions.map((each) => [
      svg("polygon", { class: [each.owner && "owned", each.concern && "doubted"], points: each.outline.join(" ") }),
      each.gems.map(({ kind, centre: [cx, cy], radius }) => svg("circle", { class: kind, cx, cy, r: 1.4 * radius })),
    ]);
    const tags = photo.cushions.map((each, index) => {
      const [xs, ys] = [0, 1].map((axis) => each.outline.map((point) => point[axis]));
      const share = (pixels, whole) => `${(100 * pixels) / whole}%`;
      const [left, top] = [Math.min(...xs), Math.min(...ys)];
      const style = { left: share(left, width), top: share(top, height), width: share(Math.max(...xs) - left, width), height: share(Math.max(...ys) - top, height) };
      if (!offered.includes(each.number)) return h("span", { class: "tag", style }, each.owner && h("b", {}, each.owner));
      const label = `${fill(words.cushion, { number: index + 1 })}. ${each.told}`;
      return h("button", { class: "tag", style, "data-key": `cushion:${each.number}`, "aria-label": label, onclick: () => this.give(each) });
    });
    const image = h("img", { src: photo.picture, alt: words.picture, width, height });
    return h("div", { class: "photo" }, image, svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true }, marks), tags);
  }

  stepper(name, heap, index) {
    const kind = KINDS[index];
    const figure = h("output", { "aria-label": `${words[heap.colour]}: ${words[kind]}` }, heap.gems[index]);
    const step = (by, icon, label) => {
      const action = () => (figure.textContent = heap.gems[index] = Math.max(0, Math.min(MOST, heap.gems[index] + by)));
      return button({ key: `${name}:${heap.colour}:${kind}:${icon}`, label: fill(label, { gem: words[kind] }), icon, alone: true, repeats: true, action });
    };
    return h("div", { class: "stepper" }, step(-1, "minus", words.fewer), h("span", {}, gem(kind), figure), step(1, "plus", words.more));
  }

  counters({ name, heaps }) {
    const counter = (heap) => {
      const kinds = heap.colour === "white" ? [0, 1] : [0, 1, 2]; // there are no fake rubies
      const steppers = kinds.map((index) => this.stepper(name, heap, index));
      const concern = heap.concern && h("p", { class: "concern" }, heap.concern);
      return h("div", { class: ["counter", heap.colour], role: "group", "aria-label": `${name}: ${words[heap.colour]}` }, h("h3", {}, words[heap.colour]), steppers, concern);
    };
    return h("section", {}, h("h2", {}, name), h("div", { class: "pair" }, heaps.map(counter)));
  }

  async confirm() {
    const heapsOf = ({ heaps }) => Object.fromEntries(heaps.map(({ colour, gems }) => [colour, gems]));
    const counted = Object.fromEntries(this.draft.counts.map((count) => [count.name, heapsOf(count)]));
    if (await play({ counted })) this.set(null);
  }

  // What the page shows in place of the table, and the buttons below it.
  shown() {
    const draft = this.draft;
    const cancel = { key: "cancel", label: words.cancel, action: () => this.set(null) };
    if (!draft.photo && !draft.counts) return [h("h2", { class: "waiting", role: "status" }, words.looking), []];
    if (draft.counts) {
      const confirm = { key: "confirm", label: words.confirm, main: true, action: () => this.confirm() };
      return [[draft.photo && this.picture(draft), draft.counts.map((count) => this.counters(count))], row([cancel, confirm])];
    }
    const skip = () => this.ask({ ...draft.photo, skipped: true }, draft.waiting.slice(1));
    const question = h("h2", { role: "status" }, fill(words.whose, { name: draft.waiting[0] }));
    return [[question, this.picture(draft)], row([cancel, { key: "skip", label: words.skip, action: skip }])];
  }
}
