// The Pass Explorer: the passes of a log, their dumps and diffs, and the history of one operation.

import * as vscode from "vscode";
import { command } from "../command";
import { isServed } from "../languages";
import type { Server } from "../server";
import { addressOf } from "./address";
import { activeUri, cursorInLog } from "./cursor";
import { DumpDocuments } from "./documents";
import { PassExplorer } from "./explorer";
import { HistoryView } from "./historyView";
import { isSame, Logs } from "./logs";
import type { PassRow } from "./passTree";
import type { Direction, Found, HistoryStep, Located, Pass } from "./protocol";
import { Questions, type Scope } from "./questions";
import { LogRecognizer } from "./recognize";
import { followActiveDump, stepPass } from "./step";

export class Passes implements vscode.Disposable {
  private readonly logs: Logs;
  private readonly documents: DumpDocuments;
  private readonly explorer: PassExplorer;
  private readonly history: HistoryView;
  private readonly questions: Questions;
  private readonly recognizer: LogRecognizer;
  private readonly resources: vscode.Disposable;

  constructor(server: Server, output: vscode.LogOutputChannel) {
    this.logs = new Logs(server);
    this.documents = new DumpDocuments(this.logs);
    this.explorer = new PassExplorer(this.logs, this.documents);
    this.history = new HistoryView(this.logs, this.documents);
    this.questions = new Questions(this.logs, this.documents);
    this.recognizer = new LogRecognizer(this.logs, this.explorer, output);
    const commands: Record<string, (argument: unknown) => unknown> = {
      openPassExplorer: (given) => this.open(given instanceof vscode.Uri ? given : this.activeLog()),
      pickLog: () => this.open(undefined),
      pickLogFolder: () => this.open(undefined, true),
      closePassExplorer: () => this.explorer.close(),
      refreshPasses: () => this.explorer.log?.read(true),
      pickFunction: () => this.explorer.pickFunction(),
      showAllPasses: () => this.explorer.showAll(true),
      showChangingPasses: () => this.explorer.showAll(false),
      showPass: this.onRow((_, pass) => this.explorer.showChange(pass, true)),
      openDump: this.onRow(
        (_, pass) => this.explorer.showDump(pass, false),
        (editor) => this.openDumpAtCursor(editor),
      ),
      showPassInLog: this.onRow((scope, pass) => showInLog(scope.log, pass)),
      makeTestFromDump: this.onRow(
        (scope, pass) => this.questions.test(scope, pass.dump),
        (editor) => this.questions.testAtCursor(cursorInLog(editor)),
      ),
      showOperationHistory: () => this.showHistory(),
      showHistoryStep: (step) => this.openStep(step as HistoryStep),
      diffHistoryStep: (step) => this.diffStep(step as HistoryStep),
      clearHistory: () => this.history.clear(),
      findFirstDumpWithText: () => this.find((scope) => this.questions.findText(scope)),
      findFirstDumpWithError: () => this.find((scope) => this.questions.findError(scope)),
    };
    this.resources = vscode.Disposable.from(
      this.documents,
      this.explorer,
      this.history,
      this.recognizer,
      followActiveDump(),
      this.explorer.onDidReplace((log) => this.history.clear(log)),
      ...Object.entries(commands).map(([name, run]) => command(name, run)),
    );
  }

  /** Tells whether the editor shows a dump or a diff. If it does not, nothing is done. */
  step(editor: vscode.TextEditor, direction: Direction): Promise<boolean> {
    return stepPass(this.explorer, editor, direction);
  }

  /** Tells whether the editor shows a dump. If so, this shows the diff of the function at `position`. */
  async diff(editor: vscode.TextEditor, lensPlace?: object): Promise<boolean> {
    const address = addressOf(editor.document.uri);
    if (!address) return false;
    const here = await this.logs.ask<Located | null>("logPlace", address.log, {
      ...cursorInLog(editor).place,
      ...lensPlace,
    });
    await this.explorer.showChangeAt(address.log, address.dump, here?.function ?? undefined);
    return true;
  }

  /** Tells whether `text` has dumps. If so, it becomes an untitled document, and the view lists its passes. */
  async explore(text: string): Promise<boolean> {
    const language = await this.recognizer.languageOfText(text);
    if (language === null) return false;
    const document = await vscode.workspace.openTextDocument({ language, content: text });
    await vscode.window.showTextDocument(document, { preview: false });
    await this.explorer.open(document.uri);
    return true;
  }

  dispose(): void {
    this.resources.dispose();
  }

  private async open(given: vscode.Uri | undefined, wantsFolder = false): Promise<void> {
    const dialog = { title: "Open in Pass Explorer", canSelectFiles: !wantsFolder, canSelectFolders: wantsFolder };
    const uri = given ?? (await vscode.window.showOpenDialog(dialog))?.[0];
    if (!uri) return;
    await this.recognizer.recognize(uri);
    const log = await this.explorer.open(addressOf(uri)?.log ?? uri);
    const editor = vscode.window.activeTextEditor;
    if (!editor || !log.summary || !isSame(editor.document.uri, uri) || editor.selection.active.line === 0) return;
    const here = await log.ask<Located | null>("logPlace", cursorInLog(editor).place);
    if (here?.function) this.explorer.follow(here.function);
  }

  /** The log that the active tab shows, or shows a part of. */
  private activeLog(): vscode.Uri | undefined {
    const uri = activeUri();
    if (!uri) return undefined;
    const mayBePasted = uri.scheme === "untitled";
    return addressOf(uri)?.log ?? (this.recognizer.knows(uri) || mayBePasted ? uri : undefined);
  }

  /** A command that acts on a row of the view, and otherwise on the active editor. */
  private onRow(
    withRow: (scope: Scope, pass: Pass) => unknown,
    withEditor?: (editor: vscode.TextEditor) => unknown,
  ): (argument: unknown) => unknown {
    return (argument) => {
      const [{ log }, editor] = [this.explorer, vscode.window.activeTextEditor];
      const isRow = argument instanceof Object && "pass" in argument;
      if (isRow && log) return withRow({ log: log.uri, function: log.function?.key }, (argument as PassRow).pass);
      return editor && withEditor?.(editor);
    };
  }

  private async openDumpAtCursor(editor: vscode.TextEditor): Promise<void> {
    const { log, place } = cursorInLog(editor);
    const here = await this.logs.ask<Located | null>("logPlace", log, place);
    if (!here) throw new Error("The cursor is not in a dump.");
    const { line, character } = here.range.start;
    this.explorer.standIn = undefined;
    await this.documents.showDump(log, here, new vscode.Range(line, character, line, character));
  }

  private async showHistory(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return;
    const cursor = cursorInLog(editor);
    if (!isServed(editor.document)) await this.recognizer.recognize(cursor.log);
    const history = await this.questions.history(cursor);
    const log = await this.explorer.open(cursor.log);
    if (history.function !== null) this.explorer.follow(history.function);
    await this.history.show(log.uri, history);
  }

  private async openStep(step: HistoryStep): Promise<void> {
    await this.history.open(step);
    this.explorer.standIn = undefined;
    if (isSame(this.history.log, this.explorer.log?.uri)) await this.explorer.selectDump(step.causeDump ?? step.dump);
  }

  private async diffStep({ causeDump, function: key }: HistoryStep): Promise<void> {
    const { log } = this.history;
    if (log && causeDump !== null) await this.explorer.showChangeAt(log, causeDump, key ?? undefined);
  }

  private async find(search: (scope: Scope) => Promise<Found | undefined>): Promise<void> {
    const uri = this.explorer.log?.uri ?? this.activeLog();
    if (!uri) throw new Error('No log is open. Run "ir-analyzer: Open in Pass Explorer" first.');
    const log = await this.explorer.open(uri);
    const found = await search({ log: uri, function: log.function?.key });
    if (!found) return;
    this.explorer.standIn = undefined;
    await this.explorer.selectDump(found.dump);
  }
}

/** This works for a log over 50 MB too. */
async function showInLog(log: vscode.Uri, { file, dump }: Pass): Promise<void> {
  const [uri, line] = file === null ? [log, dump] : [vscode.Uri.parse(file), 0];
  await vscode.commands.executeCommand("vscode.open", uri, { selection: new vscode.Range(line, 0, line, 0) });
}
