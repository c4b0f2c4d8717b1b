// The "History" view: what each pass did to one operation. Its counterparts are highlighted in every dump on screen.

import * as vscode from "vscode";
import { addressOf } from "./address";
import type { DumpDocuments } from "./documents";
import * as rows from "./historyRows";
import { isSame, type Logs } from "./logs";
import { themeIcon } from "./passTree";
import { counted, shortened } from "../plainText";
import type { History, HistoryStep, Located } from "./protocol";

const VIEW = "ir-analyzer.history";
const MAX_QUOTED_LENGTH = 70;

export class HistoryView implements vscode.TreeDataProvider<HistoryStep>, vscode.Disposable {
  private shown: { readonly log: vscode.Uri; readonly history: History } | undefined;
  /** How many histories have been shown. */
  private count = 0;
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private readonly certainStyle = highlight("solid");
  private readonly guessStyle = highlight("dashed");
  private readonly resources = vscode.Disposable.from(
    this.view,
    this.changed,
    this.certainStyle,
    this.guessStyle,
    vscode.window.onDidChangeVisibleTextEditors(() => this.paint()),
  );

  constructor(
    private readonly logs: Logs,
    private readonly documents: DumpDocuments,
  ) {}

  async show(log: vscode.Uri, history: History): Promise<void> {
    this.shown = { log, history };
    this.count++;
    await this.draw();
    await vscode.commands.executeCommand(`${VIEW}.open`, { preserveFocus: true });
  }

  /** With `log`, only a history in that log is cleared. */
  async clear(log?: vscode.Uri): Promise<void> {
    if (log && !isSame(log, this.shown?.log)) return;
    this.shown = undefined;
    await this.draw();
  }

  /** The cursor goes to the first counterpart. Where there is none, it goes to what replaced it, or else to the function. */
  async open(step: HistoryStep): Promise<void> {
    if (!this.shown) return;
    const { log } = this.shown;
    const start = { dump: step.dump, function: step.function };
    const line =
      (step.counterparts[0] ?? step.replacement)?.line ??
      (await this.logs.ask<Located>("logPlace", log, start)).range.start.line;
    await this.documents.showDump(log, step, new vscode.Range(line, 0, line, 0), true);
  }

  get log(): vscode.Uri | undefined {
    return this.shown?.log;
  }

  getChildren(): HistoryStep[] {
    return this.shown?.history.steps.filter(({ notable }) => notable) ?? [];
  }

  getTreeItem(step: HistoryStep): vscode.TreeItem {
    const item = new vscode.TreeItem(rows.label(step));
    // Without an id, the selection of one history would pass to the next.
    item.id = `${this.count} ${step.dump}`;
    item.description = rows.description(step);
    item.tooltip = rows.tooltip(step);
    item.iconPath = themeIcon(rows.icon(step));
    item.contextValue = step.causeDump === null || step.event === "first" ? "step" : "stepByPass";
    item.command = { command: "ir-analyzer.showHistoryStep", title: "Show in Dump", arguments: [step] };
    return item;
  }

  dispose(): void {
    this.resources.dispose();
  }

  private async draw(): Promise<void> {
    const history = this.shown?.history;
    this.view.message = history && shortened(history.operation, MAX_QUOTED_LENGTH);
    this.view.description = history && counted(history.steps.length, "dump");
    this.changed.fire(undefined);
    this.paint();
    await vscode.commands.executeCommand("setContext", "ir-analyzer.historyShown", history !== undefined);
  }

  private paint(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const address = addressOf(editor.document.uri);
      if (!address || address.side) continue;
      const steps = isSame(address.log, this.shown?.log) ? this.shown?.history.steps : [];
      const step = steps?.find(({ dump }) => dump === address.dump);
      const ranges = (step?.counterparts ?? []).flatMap(({ line }) => codeOn(editor.document, line));
      editor.setDecorations(this.certainStyle, step?.guess ? [] : ranges);
      editor.setDecorations(this.guessStyle, step?.guess ? ranges : []);
    }
  }
}

function codeOn(document: vscode.TextDocument, line: number): vscode.Range[] {
  if (line >= document.lineCount) return [];
  const { range, firstNonWhitespaceCharacterIndex: indentation } = document.lineAt(line);
  return [range.with(range.start.with(line, indentation))];
}

function highlight(borderStyle: "solid" | "dashed"): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("irAnalyzer.historyBackground"),
    borderColor: new vscode.ThemeColor("irAnalyzer.historyAccent"),
    borderRadius: "3px",
    borderStyle,
    borderWidth: "1px",
    overviewRulerColor: new vscode.ThemeColor("irAnalyzer.historyAccent"),
    overviewRulerLane: vscode.OverviewRulerLane.Center,
  });
}
