// Asks which function of a log to follow.

import * as vscode from "vscode";
import { counted, withoutIcons } from "../plainText";
import type { Summary } from "./protocol";
import { functionName } from "./rows";

interface Choice extends vscode.QuickPickItem {
  /** The whole log has none. */
  readonly key?: string;
}

export async function pickFunction({ functions, dumps }: Summary): Promise<Choice | undefined> {
  const choices = functions.map((it): Choice => {
    const changes = `${counted(it.changes, "change")} in ${counted(it.dumps, "dump")}`;
    // The key is searched too. It has the mangled name and the modules around it, which are too long to come first.
    const description = it.key === functionName(it) ? changes : `${changes} · ${withoutIcons(it.key)}`;
    return { key: it.key, label: withoutIcons(functionName(it)), description };
  });
  return vscode.window.showQuickPick([{ label: "All functions", description: counted(dumps, "dump") }, ...choices], {
    title: "Pick Function",
    placeHolder: "The function whose passes to list",
    matchOnDescription: true,
  });
}
