// Keeps the "Passes" view on one log, and opens what its rows stand for.

import * as vscode from "vscode";
import { asRange } from "../place";
import type { DumpDocuments } from "./documents";
import { pickFunction } from "./functionPicker";
import { isSame, type Logs } from "./logs";
import { OpenLog } from "./openLog";
import { PASSES_VIEW, PassTree } from "./passTree";
import type { Located, Pass } from "./protocol";
import type { LogListener } from "./recognize";

export class PassExplorer implements LogListener, vscode.Disposable {
  log: OpenLog | undefined;
  showsAll = false;
  /** The dump that was last opened for a pass that has no diff. A step from it leads to a diff again. */
  standIn: vscode.Uri | undefined;
  /** Until the user picks, the list is of the whole log, or of its only function. */
  private hasPicked = false;
  private readonly tree = new PassTree();
  private readonly replaced = new vscode.EventEmitter<vscode.Uri>();
  /** What was known of this log no longer holds. */
  readonly onDidReplace = this.replaced.event;
  private readonly resources = vscode.Disposable.from(
    this.tree,
    this.replaced,
    this.tree.view.onDidChangeVisibility(({ visible }) => visible && this.log?.read()),
  );

  constructor(
    private readonly logs: Logs,
    private readonly documents: DumpDocuments,
  ) {}

  /** A log that the user has only opened does not take the place of another. */
  onFound(uri: vscode.Uri): boolean {
    const isNews = !isSame(uri, this.log?.uri);
    if (!this.log) this.adopt(uri);
    return isNews;
  }

  /** A file can be read without its tab, but untitled text is gone. */
  onClosed(uri: vscode.Uri): void {
    if (uri.scheme === "untitled" && isSame(uri, this.log?.uri)) this.close();
  }

  /** Makes `uri` the view's log, without bringing up the view. */
  adopt(uri: vscode.Uri): OpenLog {
    if (this.log && isSame(this.log.uri, uri)) return this.log;
    this.log?.dispose();
    const log = new OpenLog(uri, this.logs, () => this.tree.view.visible);
    log.onDidChange(({ firstDump, isReplaced }) => {
      const functions = log.summary?.functions ?? [];
      if (!this.hasPicked) log.functionKey = functions.length === 1 ? functions[0]?.key : undefined;
      if (isReplaced) this.replaced.fire(uri);
      this.documents.refresh(uri, firstDump);
      this.draw();
    });
    [this.log, this.hasPicked] = [log, false];
    this.draw();
    if (this.tree.view.visible) void log.read();
    return log;
  }

  /** Brings up the view on `uri`, and waits until the log has been read. */
  async open(uri: vscode.Uri): Promise<OpenLog> {
    const log = this.adopt(uri);
    // The view does not exist until VS Code has taken in the context key.
    await vscode.commands.executeCommand("setContext", "ir-analyzer.logOpen", true);
    await vscode.commands.executeCommand(`${PASSES_VIEW}.open`, { preserveFocus: true });
    await log.read(true);
    return log;
  }

  close(): void {
    if (this.log) this.replaced.fire(this.log.uri);
    this.log?.dispose();
    this.log = undefined;
    this.draw();
  }

  async pickFunction(): Promise<void> {
    const { log } = this;
    await log?.read();
    const choice = log?.summary && (await pickFunction(log.summary));
    if (choice && log === this.log) this.follow(choice.key);
  }

  /** Without a key, the list is of the whole log. */
  follow(functionKey: string | undefined): void {
    if (!this.log) return;
    const isNew = this.log.functionKey !== functionKey;
    [this.log.functionKey, this.hasPicked] = [functionKey, true];
    if (isNew) this.draw();
  }

  showAll(showsAll: boolean): void {
    this.showsAll = showsAll;
    this.draw();
  }

  /** Shows the pass's diff, or its dump if there is nothing to compare that with. */
  async showChange(pass: Pass, preserveFocus: boolean): Promise<void> {
    if (pass.effect === "unknown") this.standIn = await this.showDump(pass, preserveFocus);
    else if (this.log) await this.documents.showDiff(this.log.uri, pass, this.log.function, preserveFocus);
  }

  /** Shows the diff of any dump, and turns the list to its function. */
  async showChangeAt(uri: vscode.Uri, dump: number, functionKey: string | undefined): Promise<void> {
    const log = this.adopt(uri);
    await log.read();
    this.follow(functionKey);
    const pass = await log.ask<Pass | null>("logStep", { ...log.filter(true), dump });
    if (!pass || pass.effect === "unknown") throw new Error("The log does not show both sides of this pass.");
    await this.documents.showDiff(uri, pass, log.function);
    await this.selectDump(dump);
  }

  /** The cursor goes to the function of the list. */
  async showDump(pass: Pass, preserveFocus: boolean): Promise<vscode.Uri | undefined> {
    const { log } = this;
    if (!log) return undefined;
    this.standIn = undefined;
    const { range } = await log.ask<Located>("logPlace", { dump: pass.dump, function: log.function?.key });
    return this.documents.showDump(log.uri, pass, asRange(range), preserveFocus);
  }

  select(pass: Pass): Promise<void> {
    return this.tree.select(pass);
  }

  /** Does nothing if the list leaves that dump out. */
  async selectDump(dump: number): Promise<void> {
    const pass = await this.log?.ask<Pass | null>("logStep", { ...this.log.filter(this.showsAll), dump });
    if (pass) await this.select(pass);
  }

  dispose(): void {
    this.log?.dispose();
    this.resources.dispose();
  }

  private draw(): void {
    this.tree.show(this.log, this.showsAll);
    void vscode.commands.executeCommand("setContext", "ir-analyzer.logOpen", this.log !== undefined);
    void vscode.commands.executeCommand("setContext", "ir-analyzer.allPassesShown", this.showsAll);
  }
}
