import * as vscode from "vscode";
import type { Server } from "../server";

const QUICK_WORK_MS = 300;

/** Runs a command of the server's behind a notification that can cancel it. */
export function execute<T>(server: Server, title: string, name: string, argument: object): Promise<T> {
  return withCancelButton(title, (token) => server.execute<T>(name, argument, token));
}

/** A notification stays for a second however soon its work ends, so quick work gets none. */
export async function withCancelButton<T>(
  title: string,
  work: (token: vscode.CancellationToken) => Promise<T>,
): Promise<T> {
  const cancellation = new vscode.CancellationTokenSource();
  const result = work(cancellation.token);
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (_, button) => {
      button.onCancellationRequested(() => cancellation.cancel());
      return Promise.allSettled([result]);
    });
  }, QUICK_WORK_MS);
  try {
    return await result;
  } catch (error) {
    throw cancellation.token.isCancellationRequested ? new vscode.CancellationError() : error;
  } finally {
    clearTimeout(timer);
    cancellation.dispose();
  }
}

/** Rejects unless the project's tool for the document can be run. Call it before asking the user anything. */
export async function requireTool(server: Server, { uri }: vscode.TextDocument): Promise<void> {
  await server.execute("findTool", { uri: uri.toString() });
}
