// Draws the live range of the value under the cursor in the gutter.

import * as vscode from "vscode";
import { isServed } from "../languages";
import { cursor } from "../place";
import type { Server } from "../server";
import { gutterRuns, type LiveRange, type Mark, markImage, markName, type Run } from "./gutterMarks";

/** A held arrow key should not send a request for each step. */
const REST_MS = 80;
/** Lines drawn above and below the viewport. */
const MARGIN_LINES = 150;

export class LiveRangeGutter implements vscode.Disposable {
  private shown: { editor: vscode.TextEditor; runs: Run[] } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly styles = new Map<string, vscode.TextEditorDecorationType>();
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorSelection(() => this.schedule()),
    vscode.window.onDidChangeActiveTextEditor(() => this.schedule()),
    vscode.workspace.onDidChangeConfiguration(() => this.schedule()),
    vscode.workspace.onDidChangeTextDocument(
      ({ document }) => document === this.shown?.editor.document && this.schedule(),
    ),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
      if (textEditor === this.shown?.editor) this.paint(textEditor, this.shown.runs);
    }),
  );

  constructor(
    private readonly server: Server,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.listeners, ...this.styles.values()).dispose();
  }

  private schedule(): void {
    clearTimeout(this.timer);
    const timer = setTimeout(() => void this.update(() => this.timer === timer), REST_MS);
    this.timer = timer;
  }

  private async update(isCurrent: () => boolean): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const range = editor && (await this.request(editor));
    if (!isCurrent()) return;
    const next = editor && range ? { editor, runs: gutterRuns(range) } : undefined;
    if (this.shown && this.shown.editor !== next?.editor) this.paint(this.shown.editor, []);
    if (next) this.paint(next.editor, next.runs);
    this.shown = next;
  }

  private async request(editor: vscode.TextEditor): Promise<LiveRange | null> {
    const { document } = editor;
    if (!isServed(document)) return null;
    if (!vscode.workspace.getConfiguration("ir-analyzer", document).get("gutter.liveRange")) return null;
    try {
      return await this.server.execute<LiveRange | null>("liveRange", cursor(editor));
    } catch (error) {
      this.log.debug("No live range.", error);
      return null;
    }
  }

  private paint(editor: vscode.TextEditor, runs: readonly Run[]): void {
    const isNear = ({ first, last }: Run): boolean =>
      editor.visibleRanges.some(
        ({ start, end }) => last >= start.line - MARGIN_LINES && first <= end.line + MARGIN_LINES,
      );
    const ranges = new Map([...this.styles.values()].map((style) => [style, [] as vscode.Range[]]));
    for (const { mark, first, last } of runs.filter(isNear)) {
      const style = this.style(mark);
      ranges.set(style, [...(ranges.get(style) ?? []), new vscode.Range(first, 0, last, 0)]);
    }
    for (const [style, own] of ranges) editor.setDecorations(style, own);
  }

  private style(mark: Mark): vscode.TextEditorDecorationType {
    // An image cannot use the theme's colours.
    const icon = (colour: string): vscode.ThemableDecorationRenderOptions => ({
      gutterIconPath: vscode.Uri.parse(`data:image/svg+xml;base64,${btoa(markImage(mark, colour))}`),
      gutterIconSize: "100% 100%",
    });
    const style =
      this.styles.get(markName(mark)) ??
      vscode.window.createTextEditorDecorationType({ light: icon("#16825d"), dark: icon("#4ec9b0") });
    this.styles.set(markName(mark), style);
    return style;
  }
}
