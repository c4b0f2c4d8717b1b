// Says whether the active editor has a slice: to the user in the status bar, and to key bindings through a context key.

import * as vscode from "vscode";
import type { ShownSlice } from "./controller";
import { describe } from "./model";

export class SliceStatus implements vscode.Disposable {
  private shown: ShownSlice | undefined;
  private active = false;
  private readonly item = vscode.window.createStatusBarItem("slice", vscode.StatusBarAlignment.Left);
  private readonly resources = vscode.Disposable.from(
    this.item,
    vscode.window.onDidChangeActiveTextEditor(() => this.show(this.shown)),
    vscode.window.onDidChangeTextEditorSelection(() => this.show(this.shown)),
  );

  constructor() {
    this.item.name = "IR Slice";
    this.item.command = "ir-analyzer.nextInSlice";
    this.item.tooltip = "Click or press F4 for the next operation, Shift+F4 for the previous. Escape clears the slice.";
  }

  show(shown: ShownSlice | undefined): void {
    this.shown = shown;
    const editor = vscode.window.activeTextEditor;
    const active = shown !== undefined && editor?.document === shown.document;
    if (active) {
      const icon = shown.slice.direction === "forward" ? "arrow-down" : "arrow-up";
      this.item.text = `$(${icon}) ${describe(shown.slice, shown.document.offsetAt(editor.selection.active))}`;
    }
    if (active === this.active) return;
    this.active = active;
    if (active) this.item.show();
    else this.item.hide();
    void vscode.commands.executeCommand("setContext", "ir-analyzer.sliceShown", active);
  }

  dispose(): void {
    this.resources.dispose();
  }
}
