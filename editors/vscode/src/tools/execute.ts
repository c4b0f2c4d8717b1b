import * as vscode from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient/node";
import type { Server } from "../server";

/** Runs a command of the server's behind a notification that can cancel it. */
export async function execute<T>(server: Server, title: string, name: string, argument: object): Promise<T> {
  const client = await server.client();
  const params = { command: `ir-analyzer.${name}`, arguments: [argument] };
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, async (_, token) => {
    try {
      return (await client.sendRequest(ExecuteCommandRequest.type, params, token)) as T;
    } catch (error) {
      throw token.isCancellationRequested ? new vscode.CancellationError() : error;
    }
  });
}

/** Registers a command whose failure is shown as a message. */
export function command(name: string, run: (argument: unknown) => Promise<unknown>): vscode.Disposable {
  return vscode.commands.registerCommand(`ir-analyzer.${name}`, async (argument: unknown) => {
    try {
      await run(argument);
    } catch (error) {
      if (error instanceof vscode.CancellationError) return;
      void vscode.window.showErrorMessage(`ir-analyzer: ${(error as Error).message}`);
    }
  });
}
