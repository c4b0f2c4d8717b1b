// What a user sees, read from the page's layout and computed styles.

import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";

export interface Line {
  /** Without its indentation. */
  readonly text: string;
  /** How many colours its text has. */
  readonly colours: number;
  /** Some of it is faded as unnecessary code. */
  readonly faded: boolean;
  /** All of it is dimmed, as outside a slice. */
  readonly dimmed: boolean;
  /** The part of it that is dimmed. */
  readonly dimmedText: string;
  /** It has the background of a highlight, which by default is a slice's. */
  readonly highlighted: boolean;
}

export class Screen {
  private readonly editor: Locator;

  constructor(private readonly page: Page) {
    this.editor = page.locator(".editor-group-container.active .editor-instance > .monaco-editor");
  }

  statusItem(hasText: string | RegExp): Locator {
    return this.page.locator(".statusbar-item:visible", { hasText });
  }

  notification(hasText: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText });
  }

  /** The active editor's visible lines that are not blank, from the top. */
  lines(highlight: "sliceBackground" | "historyBackground" = "sliceBackground"): Promise<Line[]> {
    return this.editor.evaluate((editor, highlight) => {
      const colour = getComputedStyle(editor).getPropertyValue(`--vscode-irAnalyzer-${highlight}`);
      const highlightedTops = [...editor.querySelectorAll(".view-overlays .cdr")]
        .filter((box) => getComputedStyle(box).backgroundColor === colour)
        .map((box) => box.parentElement?.offsetTop);
      return [...editor.querySelectorAll<HTMLElement>(".view-lines > .view-line")]
        .filter((line) => line.textContent.trim())
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => {
          const pieces = [...line.querySelectorAll("span > span")].filter((piece) => piece.textContent.trim());
          const styles = pieces.map((piece) => getComputedStyle(piece));
          return {
            text: line.textContent.replaceAll("\u00a0", " ").trim(),
            colours: new Set(styles.map((style) => style.color)).size,
            faded: line.querySelector(".squiggly-inline-unnecessary") !== null,
            dimmed: styles.every((style) => Number(style.opacity) < 0.5),
            dimmedText: [...line.querySelectorAll("span > span")]
              .filter((piece) => Number(getComputedStyle(piece).opacity) < 0.5)
              .map((piece) => piece.textContent.replaceAll("\u00a0", " "))
              .join(""),
            highlighted: highlightedTops.includes(line.offsetTop),
          };
        });
    }, highlight);
  }

  /** The first visible line that starts with `start`. */
  async line(start: string): Promise<Line> {
    const line = (await this.lines()).find(({ text }) => text.startsWith(start));
    assert.ok(line, `no line on screen starts with ${start}`);
    return line;
  }

  /** The share of the scroll bar's height that carries a slice's marks, which are the only blue in it. */
  markedShare(): Promise<number> {
    return this.editor.locator("canvas.decorationsOverviewRuler").evaluate((canvas: HTMLCanvasElement) => {
      const pixels = canvas.getContext("2d")?.getImageData(canvas.width >> 1, 0, 1, canvas.height).data ?? [];
      const rows = Array.from({ length: canvas.height }, (_, row) => pixels.slice(row * 4, row * 4 + 3));
      return rows.filter(([red = 0, , blue = 0]) => blue > red + 100).length / canvas.height;
    });
  }
}
