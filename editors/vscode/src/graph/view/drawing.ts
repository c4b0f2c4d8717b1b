// Builds a graph's SVG. The user's text enters it only as text nodes, and all colours come from the style sheet.

import type { Point } from "@dagrejs/dagre";
import type { Graph, GraphEdge, GraphNode } from "../model";
import { arrange, type Box, type Layout, type Size } from "./layout";

const FONT_SIZE = 12;
const LINE_HEIGHT = 18;
const PADDING = { x: 8, y: 4 };
/** What an exported picture must carry along, since it has no style sheet. */
const PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray", "opacity", "font-weight"];

export interface Drawing {
  readonly svg: SVGSVGElement;
  /** All that pans and zooms. */
  readonly scene: SVGGElement;
  readonly layout: Layout;
  readonly nodes: readonly SVGGElement[];
  readonly edges: readonly SVGGElement[];
}

export function draw(graph: Graph, fontFamily: string): Drawing {
  const layout = arrange(measure(graph.nodes, fontFamily), graph.edges);
  const nodes = graph.nodes.map((node, index) => drawNode(node, index, layout.boxes[index] as Box));
  const edges = graph.edges.map((edge, index) => drawEdge(edge, layout.routes[index] ?? []));
  const scene = element("g", { "font-family": fontFamily, "font-size": FONT_SIZE }, ...edges, ...nodes);
  return { svg: element("svg", { "aria-label": graph.title }, scene), scene, layout, nodes, edges };
}

/** The whole graph as a file, in the colours of the theme. */
export function toSvgFile({ scene, layout: { width, height } }: Drawing, background: string): string {
  const copy = scene.cloneNode(true) as SVGGElement;
  copy.removeAttribute("transform");
  const copies = copy.querySelectorAll("*");
  scene.querySelectorAll("*").forEach((original, index) => {
    const style = getComputedStyle(original);
    for (const name of PAINT) copies[index]?.setAttribute(name, style.getPropertyValue(name));
  });
  const backdrop = element("rect", { width, height, fill: background });
  const svg = element("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, backdrop, copy);
  return new XMLSerializer().serializeToString(svg);
}

function measure(nodes: readonly GraphNode[], fontFamily: string): Size[] {
  const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.font = `${FONT_SIZE}px ${fontFamily}`;
  return nodes.map(({ lines }) => ({
    width: Math.ceil(Math.max(...lines.map(({ text }) => context.measureText(text).width))) + 2 * PADDING.x,
    height: lines.length * LINE_HEIGHT + 2 * PADDING.y,
  }));
}

function drawNode(node: GraphNode, index: number, { x, y, width, height }: Box): SVGGElement {
  const frame = element("rect", { width, height, rx: node.kind === "argument" ? height / 2 : 4 });
  const lines = node.lines.map(({ text }, line) => {
    const baseline = PADDING.y + (line + 0.5) * LINE_HEIGHT + FONT_SIZE / 3;
    return element("text", { x: PADDING.x, y: baseline, "data-line": line }, text);
  });
  const attributes = { class: `node ${node.kind}`, transform: `translate(${x} ${y})`, "data-node": index };
  const group = element("g", attributes, frame, ...lines);
  group.classList.toggle("faded", node.unreachable);
  group.classList.toggle("root", node.root);
  return group;
}

function drawEdge(edge: GraphEdge, route: readonly Point[]): SVGGElement {
  const [before, tip] = route.slice(-2) as [Point, Point];
  const angle = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  const head = element("polygon", {
    points: "0,0 -8,-3.5 -8,3.5",
    transform: `translate(${tip.x} ${tip.y}) rotate(${angle})`,
  });
  const group = element("g", { class: `edge ${edge.kind}` }, element("path", { d: curve(route) }), head);
  if (edge.label) {
    const { x, y } = route[1] as Point;
    group.append(element("text", { x: x + 8, y }, edge.label));
  }
  group.classList.toggle("faded", edge.neverTaken);
  return group;
}

/** Joins the two ends, bending towards each point between. */
function curve(route: readonly Point[]): string {
  const steps = route.map(({ x, y }, index) => {
    const next = route[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}

function element<Name extends keyof SVGElementTagNameMap>(
  name: Name,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElementTagNameMap[Name] {
  const created = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) created.setAttribute(key, String(value));
  created.append(...children);
  return created;
}
