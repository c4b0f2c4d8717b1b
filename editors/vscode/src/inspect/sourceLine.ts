// Highlights the operations that come from one line of the source, until Escape or an edit.

import { basename } from "node:path";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import { asRange, cursor } from "../place";
import { withoutIcons } from "../plainText";
import type { Server } from "../server";

interface SourceLine {
  readonly file: string;
  readonly line: number;
  readonly ranges: Range[];
}

export class SourceLineHighlight implements vscode.Disposable {
  private shown: { document: vscode.TextDocument; ranges: vscode.Range[] } | undefined;
  private readonly status = vscode.window.createStatusBarItem("sourceLine", vscode.StatusBarAlignment.Left);
  private readonly style = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
    borderRadius: "3px",
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.findMatchForeground"),
    overviewRulerLane: vscode.OverviewRulerLane.Center,
  });
  private readonly resources = vscode.Disposable.from(
    this.status,
    this.style,
    vscode.window.onDidChangeVisibleTextEditors(() => this.paint()),
    vscode.workspace.onDidCloseTextDocument((document) => document === this.shown?.document && this.clear()),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document === this.shown?.document && contentChanges.length > 0) this.clear();
    }),
  );

  constructor(private readonly server: Server) {
    this.status.name = "Source Line";
    this.status.tooltip = "Clear the highlight";
    this.status.command = "ir-analyzer.clearSourceLine";
  }

  async show(editor: vscode.TextEditor): Promise<void> {
    const { document } = editor;
    const { version } = document;
    const found = await this.server.execute<SourceLine | null>("sameSourceLine", cursor(editor));
    if (document.version !== version) return;
    if (!found) {
      void vscode.window.showInformationMessage("The operation at the cursor has no source location.");
      return;
    }
    const count = found.ranges.length;
    const file = withoutIcons(basename(found.file));
    this.status.text = `${file}:${found.line}: ${count} operation${count === 1 ? "" : "s"}`;
    this.shown = { document, ranges: found.ranges.map(asRange) };
    this.paint();
  }

  clear(): void {
    this.shown = undefined;
    this.paint();
  }

  dispose(): void {
    this.resources.dispose();
  }

  private paint(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(this.style, editor.document === this.shown?.document ? this.shown.ranges : []);
    }
    if (this.shown) this.status.show();
    else this.status.hide();
    void vscode.commands.executeCommand("setContext", "ir-analyzer.sourceLineShown", this.shown !== undefined);
  }
}
