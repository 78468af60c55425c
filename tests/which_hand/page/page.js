// The whole page: the seat's exchange, and Undo.

import { h, part } from "./dom.js";
import { exchange, row, start, undoButton } from "./frame.js";

const tools = h("div", { class: "tools" });
document.querySelector("main").append(exchange, tools);
start((view) => part(tools, view.undo, () => row([undoButton(view)])));
