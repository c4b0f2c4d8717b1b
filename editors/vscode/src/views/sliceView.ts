// Keeps a view on the slice that the editor shows.

import * as vscode from "vscode";
import { isServed } from "../languages";
import type { ShownSlice, SliceController } from "../slice/controller";
import type { ViewPanel } from "./panel";

const PAUSE_MS = 250;

export class SliceView<Content> implements vscode.Disposable {
  private shown: ShownSlice | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly panel: ViewPanel<Content>,
    private readonly slices: SliceController,
  ) {
    this.subscription = slices.onDidChange((shown) => {
      this.shown = shown;
      clearTimeout(this.timer);
      if (panel.isOpen) this.timer = setTimeout(() => void this.draw(), PAUSE_MS);
    });
  }

  /** Takes the backward slice at the cursor, unless the slice on show is the cursor's. */
  async showAtCursor(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (editor && isServed(editor.document) && !this.slices.isAtCursor(editor)) await this.slices.show("backward");
    await this.show();
  }

  async show(): Promise<void> {
    if (!this.shown) return;
    this.panel.open();
    await this.draw();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.panel.dispose();
    this.subscription.dispose();
  }

  private async draw(): Promise<void> {
    if (!this.shown) {
      this.panel.say("No slice is on show. Run “Show Backward Slice” or “Show Forward Slice”.");
      return;
    }
    const { document, slice } = this.shown;
    const settings = vscode.workspace.getConfiguration("ir-analyzer", document).get<object>("slice");
    const options = { ...settings, direction: slice.direction };
    await this.panel.ask({ document, offset: slice.origin, options });
  }
}
