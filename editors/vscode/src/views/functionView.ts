// Keeps a view on the function that holds the cursor, through edits and from file to file.

import * as vscode from "vscode";
import { isServed } from "../languages";
import { followEdits } from "../slice/edits";
import type { Span } from "../slice/spans";
import type { Range } from "./messages";
import type { ViewPanel } from "./panel";

const PAUSE_MS = 250;

/** The `range` of its content is that of the function. */
export class FunctionView<Content extends { readonly range: Range }> implements vscode.Disposable {
  /** The function on show. It has no span if there is none. */
  private shown: { readonly document: vscode.TextDocument; readonly span?: Span } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly resources = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document !== this.shown?.document || contentChanges.length === 0) return;
      this.shown = { document, span: this.shown.span && followEdits([this.shown.span], contentChanges)[0] };
      this.askSoon(document, this.shown.span?.start ?? contentChanges[0]?.rangeOffset ?? 0);
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      if (!editor || !isServed(editor.document) || editor.document === this.shown?.document) return;
      this.askSoon(editor.document, cursorOffset(editor.document, editor.selection.active));
      this.shown = { document: editor.document };
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document, selection } }) => {
      if (document !== this.shown?.document || document.lineAt(selection.active).isEmptyOrWhitespace) return;
      const [offset, { span }] = [cursorOffset(document, selection.active), this.shown];
      if (!span || offset < span.start || offset > span.end) this.askSoon(document, offset);
    }),
  );

  constructor(private readonly panel: ViewPanel<Content>) {}

  async show(editor = vscode.window.activeTextEditor): Promise<void> {
    if (!editor) return;
    this.panel.open();
    await this.ask(editor.document, cursorOffset(editor.document, editor.selection.active));
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.panel.dispose();
    this.resources.dispose();
  }

  private askSoon(document: vscode.TextDocument, offset: number): void {
    clearTimeout(this.timer);
    if (this.panel.isOpen) this.timer = setTimeout(() => void this.ask(document, offset), PAUSE_MS);
  }

  private async ask(document: vscode.TextDocument, offset: number): Promise<void> {
    clearTimeout(this.timer);
    this.shown = { document };
    const content = await this.panel.ask({ document, offset });
    if (!content) return;
    const [start = 0, end = 0] = [content.range.start, content.range.end].map(({ line, character }) =>
      document.offsetAt(new vscode.Position(line, character)),
    );
    this.shown = { document, span: { start, end } };
  }
}

/** The indentation before a function counts as the function, and so does a comment after it. */
function cursorOffset(document: vscode.TextDocument, { line }: vscode.Position): number {
  return document.offsetAt(new vscode.Position(line, document.lineAt(line).firstNonWhitespaceCharacterIndex));
}
