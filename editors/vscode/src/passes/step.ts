// Steps from a diff or a dump to that of the next or the previous pass in the list.

import * as vscode from "vscode";
import { addressOf } from "./address";
import { activeUri, cursorInLog } from "./cursor";
import type { PassExplorer } from "./explorer";
import { isSame } from "./logs";
import type { Direction, Located, Pass } from "./protocol";

const NOTICE_MS = 4000;

/** A key's `when` knows an editor's scheme only while that has the focus, and the step keys work from the views too. */
export function followActiveDump(): vscode.Disposable {
  const publish = (): void => {
    const shown = activeUri();
    const isActive = shown !== undefined && addressOf(shown) !== undefined;
    void vscode.commands.executeCommand("setContext", "ir-analyzer.dumpActive", isActive);
  };
  const { tabGroups } = vscode.window;
  publish();
  return vscode.Disposable.from(tabGroups.onDidChangeTabs(publish), tabGroups.onDidChangeTabGroups(publish));
}

/** Tells whether the editor shows a dump or a diff. If it does not, nothing is done. */
export async function stepPass(
  explorer: PassExplorer,
  editor: vscode.TextEditor,
  direction: Direction,
): Promise<boolean> {
  const address = addressOf(editor.document.uri);
  if (!address) return false;
  const log = explorer.adopt(address.log);
  await log.read();
  const wantsDiff = address.side !== undefined || isSame(explorer.standIn, editor.document.uri);
  if (address.side) {
    explorer.follow(address.function);
  } else if (!wantsDiff) {
    const here = await log.ask<Located | null>("logPlace", cursorInLog(editor).place);
    if (here?.function) explorer.follow(here.function);
  }
  const pass = await log.ask<Pass | null>("logStep", {
    ...log.filter(explorer.showsAll),
    dump: address.dump,
    direction,
  });
  if (!pass) {
    vscode.window.setStatusBarMessage(`No ${direction} pass in the list`, NOTICE_MS);
    return true;
  }
  await (wantsDiff ? explorer.showChange(pass, false) : explorer.showDump(pass, false));
  await explorer.select(pass);
  return true;
}
