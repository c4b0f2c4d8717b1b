// The "Passes" view: a row that picks the function, and below it the passes.

import * as vscode from "vscode";
import { nameOf } from "./logs";
import type { OpenLog } from "./openLog";
import { counted } from "../plainText";
import type { Pass, PassList } from "./protocol";
import * as rows from "./rows";

export const PASSES_VIEW = "ir-analyzer.passes";

export interface PassRow {
  readonly kind: "pass";
  readonly pass: Pass;
}

type Row = { readonly kind: "function" } | { readonly kind: "page"; readonly page: rows.Page } | PassRow;

export class PassTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private log: OpenLog | undefined;
  private showsAll = false;
  /** What the top of the tree was last made from. */
  private list: PassList | undefined;
  /** The rows that have been asked for since the last change, by the place of the first. */
  private readonly parts = new Map<number, Promise<PassList>>();
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view = vscode.window.createTreeView<Row>(PASSES_VIEW, { treeDataProvider: this });

  show(log: OpenLog | undefined, showsAll: boolean): void {
    [this.log, this.showsAll] = [log, showsAll];
    this.parts.clear();
    // A view that is alone in its side bar shows no description, and its title follows that of the bar.
    this.view.title = log ? nameOf(log.uri) : "Passes";
    this.view.message = log && (log.failure ?? (log.summary ? undefined : "Reading the log…"));
    this.changed.fire(undefined);
  }

  /** `pass` must be of the list on show. */
  async select(pass: Pass): Promise<void> {
    if (this.view.visible) await this.view.reveal({ kind: "pass", pass }, { select: true, focus: false });
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    const { log } = this;
    if (!log?.summary) return [];
    const start = parent?.kind === "page" ? parent.page.start : 0;
    const asked = this.part(log, start);
    const isCurrent = (): boolean => this.parts.get(start) === asked;
    try {
      const list = await asked;
      const passes = list.passes.map((pass): Row => ({ kind: "pass", pass }));
      if (parent) return passes;
      this.list = list;
      if (isCurrent()) this.view.message = advice(log, list.total);
      const pages = rows.pages(list.total).map((page): Row => ({ kind: "page", page }));
      return log.summary.dumps === 0 ? [] : [{ kind: "function" }, ...(pages.length > 0 ? pages : passes)];
    } catch (error) {
      if (isCurrent()) this.view.message = (error as Error).message;
      return [];
    }
  }

  getParent(row: Row): Row | undefined {
    const total = this.list?.total ?? 0;
    const isFolded = row.kind === "pass" && total > rows.PAGE_SIZE;
    return isFolded ? { kind: "page", page: rows.pageOf(row.pass.index, total) } : undefined;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    if (row.kind === "function") return this.functionItem();
    return row.kind === "page" ? this.pageItem(row.page) : this.passItem(row);
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  private part(log: OpenLog, start: number): Promise<PassList> {
    const wanted = { ...log.filter(this.showsAll), start, count: rows.PAGE_SIZE };
    const asked = this.parts.get(start) ?? log.ask<PassList>("logPasses", wanted);
    this.parts.set(start, asked);
    return asked;
  }

  private functionItem(): vscode.TreeItem {
    const chosen = this.log?.function;
    const dumps = counted(chosen?.dumps ?? this.log?.summary?.dumps ?? 0, "dump");
    const item = new vscode.TreeItem(chosen ? rows.functionName(chosen) : "All functions");
    item.id = "function";
    item.description = this.showsAll ? dumps : `${(this.list?.total ?? 0).toLocaleString("en")} of ${dumps}`;
    item.tooltip = [chosen?.demangled, chosen?.key, "Click to pick a function"].filter(Boolean).join("\n");
    item.iconPath = new vscode.ThemeIcon(chosen ? "symbol-function" : "symbol-namespace");
    item.contextValue = "function";
    item.command = { command: "ir-analyzer.pickFunction", title: "Pick Function" };
    return item;
  }

  private pageItem({ start, end }: rows.Page): vscode.TreeItem {
    const label = `${(start + 1).toLocaleString("en")} to ${end.toLocaleString("en")}`;
    const item = new vscode.TreeItem(label, vscode.TreeItemCollapsibleState.Collapsed);
    item.id = `page ${start} ${this.log?.functionKey ?? ""}`;
    if (this.list?.failed.some((index) => start <= index && index < end)) {
      item.description = "a pass failed";
      item.iconPath = themeIcon(rows.FAILED);
    }
    return item;
  }

  private passItem(row: PassRow): vscode.TreeItem {
    const { pass } = row;
    const item = new vscode.TreeItem(rows.label(pass));
    item.id = `pass ${pass.dump}`;
    item.description = rows.description(pass, !this.log?.function);
    item.tooltip = rows.tooltip(pass);
    item.iconPath = themeIcon(rows.icon(pass));
    item.contextValue = pass.language === null ? "passOnText" : "pass";
    item.command = { command: "ir-analyzer.showPass", title: "Show What the Pass Changed", arguments: [row] };
    return item;
  }
}

export function themeIcon({ id, colour }: rows.Icon): vscode.ThemeIcon {
  return new vscode.ThemeIcon(id, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

function advice({ summary, function: picked }: OpenLog, listed: number): string | undefined {
  if (!summary?.dumps) return "This has no dumps of IR. Make a log with --mlir-print-ir-after-all or -print-after-all.";
  if (listed === 0) return "No pass changed this.";
  return picked || summary.functions.length === 0 ? undefined : "Click the first row to pick a function.";
}
