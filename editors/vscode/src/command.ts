import * as vscode from "vscode";

/** Registers a command whose failure is shown as a message. */
export function command(name: string, run: (argument: unknown) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`ir-analyzer.${name}`, async (argument: unknown) => {
    try {
      await run(argument);
    } catch (error) {
      if (error instanceof vscode.CancellationError) return;
      void vscode.window.showErrorMessage(`ir-analyzer: ${(error as Error).message}`);
    }
  });
}
