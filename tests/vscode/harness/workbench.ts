// What a user does in VS Code, with keys and mouse only.

import type { Locator, Page } from "playwright-core";
import { eventually } from "./eventually";
import { Screen } from "./screen";

/** How long one try waits for a pop-up. Just after start-up, the first tries can come to nothing. */
const TRY = { timeout: 3000 };

export interface Place {
  readonly line: number;
  readonly column: number;
}

/** Just inside the first occurrence of `needle`, counted from 1. */
export function placeOf(text: string, needle: string): Place {
  const offset = text.indexOf(needle);
  if (offset < 0) throw new Error(`the text has no ${needle}`);
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 2 };
}

export class Workbench {
  readonly screen: Screen;

  constructor(readonly page: Page) {
    this.screen = new Screen(page);
  }

  async open(file: string): Promise<void> {
    await this.find(".explorer-folders-view .monaco-list-row", file).dblclick();
    await this.find(`.monaco-editor.focused[data-uri$="${file}"]`).waitFor();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Enters `text` at once, so that no completion or bracket closing interferes. */
  async insert(text: string): Promise<void> {
    await this.page.keyboard.insertText(text);
  }

  async goTo({ line, column }: Place): Promise<void> {
    await this.press("Control+g");
    await this.find(".quick-input-box input").fill(`:${line}:${column}`);
    await this.find(".quick-input-list .monaco-list-row", `line ${line}`).waitFor();
    await this.press("Enter");
    await this.screen.statusItem(`Ln ${line}, Col ${column}`).waitFor();
  }

  /** Runs a command from the palette. */
  async command(title: string): Promise<void> {
    await this.press("F1");
    await this.find(".quick-input-box input").fill(`>${title}`);
    await this.find(".quick-input-list .monaco-list-row", title).first().click();
  }

  /** Right-clicks at the cursor and picks an item. */
  async contextMenu(title: string): Promise<void> {
    const { x, y } = await this.cursorPoint();
    await this.page.mouse.click(x, y, { button: "right" });
    await this.find(".monaco-menu .action-item", title).hover();
    await this.press("Enter");
  }

  /** Rests the mouse on `place`, and returns the text of the hover once it matches `expected`. */
  async hover(place: Place, expected: RegExp): Promise<string> {
    await this.goTo(place);
    return eventually(async () => {
      const { x, y } = await this.cursorPoint();
      await this.page.mouse.move(0, 0);
      await this.page.mouse.move(x, y, { steps: 4 });
      return this.find(".monaco-hover:visible", expected).innerText(TRY);
    });
  }

  /** Opens the quick-fix menu at the cursor, and returns the row with `title`. */
  async quickFix(title: string): Promise<Locator> {
    const row = this.find(".action-widget .monaco-list-row.action", title).first();
    await eventually(async () => {
      // In an open menu, the second key would apply the selected fix.
      await this.press("Escape", "Control+.");
      await row.waitFor(TRY);
    });
    return row;
  }

  /** Clicks a row of the quick-fix menu, which ignores the mouse until it has moved. */
  async choose(row: Locator): Promise<void> {
    await row.hover({ force: true });
    await row.click();
  }

  find(selector: string, hasText?: string | RegExp): Locator {
    return this.page.locator(selector, { hasText });
  }

  private async cursorPoint(): Promise<{ x: number; y: number }> {
    const box = await this.find(".monaco-editor.focused .cursor").boundingBox();
    if (!box) throw new Error("the cursor is not on screen");
    return { x: box.x + 3, y: box.y + box.height / 2 };
  }
}
