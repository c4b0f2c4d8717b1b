import * as vscode from "vscode";
import type { Server } from "../server";

/** Runs a command of the server's behind a notification that can cancel it. */
export function execute<T>(server: Server, title: string, name: string, argument: object): Promise<T> {
  return withCancelButton(title, (token) => server.execute<T>(name, argument, token));
}

export async function withCancelButton<T>(
  title: string,
  work: (token: vscode.CancellationToken) => Promise<T>,
): Promise<T> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, async (_, token) => {
    try {
      return await work(token);
    } catch (error) {
      throw token.isCancellationRequested ? new vscode.CancellationError() : error;
    }
  });
}

/** Rejects unless the project's tool for the document can be run. Call it before asking the user anything. */
export async function requireTool(server: Server, { uri }: vscode.TextDocument): Promise<void> {
  await server.execute("findTool", { uri: uri.toString() });
}
