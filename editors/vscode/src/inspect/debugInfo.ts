// Dims debug info in every editor, until the command is given again. Only what is near the viewport is asked for.

import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import { isServed } from "../languages";
import { asRange } from "../place";
import type { Server } from "../server";

/** Typing and scrolling should not send a request for each step. */
const REST_MS = 50;
/** Lines dimmed above and below each visible part. */
const MARGIN_LINES = 200;

export class DebugInfoDimmer implements vscode.Disposable {
  private isOn = false;
  private timer: NodeJS.Timeout | undefined;
  private readonly style = vscode.window.createTextEditorDecorationType({
    opacity: "0.3",
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  private readonly resources = vscode.Disposable.from(
    this.style,
    vscode.window.onDidChangeVisibleTextEditors(() => this.schedule()),
    vscode.window.onDidChangeTextEditorVisibleRanges(
      ({ textEditor }) => isServed(textEditor.document) && this.schedule(),
    ),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isServed(document) && this.schedule()),
  );

  constructor(
    private readonly server: Server,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  toggle(): void {
    this.isOn = !this.isOn;
    clearTimeout(this.timer);
    for (const editor of vscode.window.visibleTextEditors) editor.setDecorations(this.style, []);
    this.schedule();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.resources.dispose();
  }

  private schedule(): void {
    if (!this.isOn) return;
    clearTimeout(this.timer);
    const timer = setTimeout(() => {
      const editors = vscode.window.visibleTextEditors.filter(({ document }) => isServed(document));
      for (const editor of editors) void this.paint(editor, () => this.isOn && this.timer === timer);
    }, REST_MS);
    this.timer = timer;
  }

  private async paint(editor: vscode.TextEditor, isCurrent: () => boolean): Promise<void> {
    const textDocument = { uri: editor.document.uri.toString() };
    const windows = editor.visibleRanges.map(({ start, end }) => ({
      start: { line: Math.max(0, start.line - MARGIN_LINES), character: 0 },
      end: { line: end.line + MARGIN_LINES, character: 0 },
    }));
    try {
      const found = await Promise.all(
        windows.map((range) => this.server.execute<Range[] | null>("noise", { textDocument, range })),
      );
      // Windows may overlap, and text that is dimmed twice would be fainter.
      const distinct = new Map(found.flatMap((ranges) => ranges ?? []).map((range) => [JSON.stringify(range), range]));
      if (isCurrent()) editor.setDecorations(this.style, [...distinct.values()].map(asRange));
    } catch (error) {
      this.log.debug("No debug info.", error);
    }
  }
}
