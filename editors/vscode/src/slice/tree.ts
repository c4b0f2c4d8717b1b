// Lists the slice in the Explorer. A long one is folded into pages, so that only the rows on show are made.

import * as vscode from "vscode";
import { DUMP } from "../tools/schemes";
import type { ShownSlice, SliceController } from "./controller";
import { describe, type Member } from "./model";

const VIEW = "ir-analyzer.sliceList";
const PAGE_SIZE = 200;
const LABEL_LENGTH = 120;

/** An operation, or a page of them. */
interface Row extends Member {
  readonly members?: readonly Member[];
}

export class SliceTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private shown: ShownSlice | undefined;
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly resources: vscode.Disposable;

  constructor(slices: SliceController) {
    const view = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
    const subscription = slices.onDidChange((shown) => {
      this.shown = shown;
      view.message = shown && describe(shown.slice);
      this.changed.fire(undefined);
      void vscode.commands.executeCommand("setContext", "ir-analyzer.sliceListed", shown !== undefined);
    });
    const opening = slices.onDidOpen(async () => {
      // The Explorer would take the place of the list of passes.
      if (vscode.window.activeTextEditor?.document.uri.scheme === DUMP) return;
      // The view does not exist until VS Code has taken in the context key.
      await vscode.commands.executeCommand("setContext", "ir-analyzer.sliceListed", true);
      await vscode.commands.executeCommand(`${VIEW}.open`, { preserveFocus: true });
    });
    this.resources = vscode.Disposable.from(view, subscription, opening, this.changed);
  }

  getChildren(page?: Row): Row[] {
    const members = page?.members ?? this.shown?.slice.members ?? [];
    if (members.length <= PAGE_SIZE) return [...members];
    return Array.from({ length: Math.ceil(members.length / PAGE_SIZE) }, (_, index) => {
      const part = members.slice(index * PAGE_SIZE, (index + 1) * PAGE_SIZE);
      return { start: part[0]?.start ?? 0, end: part.at(-1)?.end ?? 0, members: part };
    });
  }

  getTreeItem({ start, end, members, reason }: Row): vscode.TreeItem {
    if (!this.shown) return new vscode.TreeItem("");
    const { document, slice } = this.shown;
    const first = document.positionAt(start);
    if (members) {
      const label = `Lines ${first.line + 1} to ${document.positionAt(end).line + 1}`;
      return new vscode.TreeItem(label, vscode.TreeItemCollapsibleState.Collapsed);
    }
    const text = document.getText(new vscode.Range(first, document.positionAt(Math.min(end, start + LABEL_LENGTH))));
    const viewColumn = vscode.window.visibleTextEditors.find((editor) => editor.document === document)?.viewColumn;
    const options: vscode.TextDocumentShowOptions = { viewColumn, selection: new vscode.Range(first, first) };
    const item = new vscode.TreeItem(text.replaceAll(/\s+/g, " "));
    item.description = `line ${first.line + 1}${reason === undefined ? "" : `, ${reason}`}`;
    const dot = reason === undefined ? "circle-small-filled" : "circle-small";
    item.iconPath = new vscode.ThemeIcon(start === slice.root.start ? "target" : dot);
    item.command = { command: "vscode.open", title: "Go to Operation", arguments: [document.uri, options] };
    return item;
  }

  dispose(): void {
    this.resources.dispose();
  }
}
