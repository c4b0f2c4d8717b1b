// Says once that LLVM's extension serves the same files.

import * as vscode from "vscode";

const OTHER = "llvm-vs-code-extensions.vscode-mlir";
const HAS_TOLD = "hasToldOfOtherExtension";
const MESSAGE =
  "LLVM's MLIR extension is enabled too, so .mlir files may get two sets of hovers and errors. " +
  "ir-analyzer does not need it. Keep it if you edit TableGen or PDLL files.";

export async function mentionOtherExtension(memory: vscode.Memento): Promise<void> {
  if (!vscode.extensions.getExtension(OTHER) || memory.get(HAS_TOLD)) return;
  await memory.update(HAS_TOLD, true);
  if (await vscode.window.showInformationMessage(MESSAGE, "Show Extension")) {
    await vscode.commands.executeCommand("extension.open", OTHER);
  }
}
