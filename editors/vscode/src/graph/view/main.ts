// The web view's script: draws what the extension sends, and reports clicks.

import type { FromView, Graph, GraphEdge, ToView } from "../model";
import { Camera } from "./camera";
import { draw, type Drawing, toSvgFile } from "./drawing";
import "./style.css";

declare function acquireVsCodeApi(): { postMessage(message: FromView): void };

const LEGEND: Partial<Record<GraphEdge["kind"], string>> = {
  value: "value",
  effect: "memory or effect",
  control: "control",
  unknown: "flow not known",
};

const host = acquireVsCodeApi();
const find = (selector: string): HTMLElement => document.querySelector(selector) as HTMLElement;
const camera = new Camera(find("main"));
let shown: { readonly graph: Graph; readonly version: number; readonly drawing: Drawing } | undefined;

window.addEventListener("message", ({ data }: MessageEvent<ToView>) => {
  if (data.type === "graph") showGraph(data.graph, data.version);
  else if (data.type === "notice") showNotice(data.text);
  else select(data.node);
});
find("main").addEventListener("click", ({ target }) => {
  if (!camera.wasDragged) pick(target as SVGElement);
});
find("#fit").addEventListener("click", () => camera.fit(0));
find("#svg").addEventListener("click", () => {
  const { backgroundColor } = getComputedStyle(document.body);
  if (shown) host.postMessage({ type: "export", format: "svg", text: toSvgFile(shown.drawing, backgroundColor) });
});
find("#dot").addEventListener("click", () => {
  if (shown) host.postMessage({ type: "export", format: "dot", text: shown.graph.dot });
});
host.postMessage({ type: "ready" });

function showGraph(graph: Graph, version: number): void {
  // The DOT holds all that is drawn and no position, so most edits need no new layout.
  if (shown?.graph.dot === graph.dot) {
    shown = { ...shown, graph, version };
    return;
  }
  const isSameSubject = shown?.graph.title === graph.title;
  showNotice("");
  try {
    shown = { graph, version, drawing: draw(graph, getComputedStyle(find("main")).fontFamily) };
  } catch (error) {
    showNotice(`The graph could not be laid out: ${(error as Error).message}`);
    return;
  }
  find("header").hidden = false;
  find("h1").textContent = graph.title;
  find("main").append(shown.drawing.svg);
  const kinds = new Set<string>(graph.edges.map(({ kind }) => kind));
  for (const [className, textContent] of Object.entries(LEGEND).filter(([kind]) => kinds.has(kind))) {
    find("footer").append(Object.assign(document.createElement("span"), { className, textContent }));
  }
  camera.attach(shown.drawing);
  if (!isSameSubject) camera.fit();
}

function showNotice(text: string): void {
  shown = undefined;
  find("header").hidden = true;
  find("p").textContent = text;
  find("main").replaceChildren();
  find("footer").replaceChildren();
}

function select(node: number | undefined): void {
  if (!shown) return;
  const { graph, drawing } = shown;
  drawing.nodes.forEach((drawn, index) => drawn.classList.toggle("selected", index === node));
  graph.edges.forEach(({ from, to }, index) => {
    drawing.edges[index]?.classList.toggle("selected", from === node || to === node);
  });
  const box = drawing.layout.boxes[node ?? -1];
  if (box) camera.reveal(box);
}

function pick(target: SVGElement): void {
  const node = shown?.graph.nodes[Number(target.closest<SVGElement>(".node")?.dataset.node)];
  const line = node?.lines[Number(target.dataset.line ?? 0)];
  if (shown && line) host.postMessage({ type: "pick", position: line.position, version: shown.version });
}
