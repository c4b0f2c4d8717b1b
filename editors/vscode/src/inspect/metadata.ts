// Folds the metadata at the end of a file of LLVM IR.

import * as vscode from "vscode";

export async function foldMetadata({ document }: vscode.TextEditor): Promise<void> {
  const folds = await vscode.commands.executeCommand<vscode.FoldingRange[] | undefined>(
    "vscode.executeFoldingRangeProvider",
    document.uri,
  );
  const selectionLines = (folds ?? [])
    .map(({ start }) => start)
    .filter((line) => document.lineAt(line).text.startsWith("!"));
  if (selectionLines.length === 0) {
    void vscode.window.showInformationMessage("This file has no metadata to fold.");
    return;
  }
  // With a direction, a fold that is closed already stays as it is.
  await vscode.commands.executeCommand("editor.fold", { selectionLines, levels: 1, direction: "down" });
}
