// The entry point: starts the server and binds each command to the part that carries it out.

import * as vscode from "vscode";
import { command } from "./command";
import { DiffView } from "./diffView";
import { registerGraphs } from "./graph";
import { registerInspection } from "./inspect";
import { mentionOtherExtension } from "./otherExtension";
import { Server } from "./server";
import { SliceController } from "./slice/controller";
import { extractSlice } from "./slice/extract";
import { registerTools } from "./tools";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("ir-analyzer", { log: true });
  const server = new Server(context.extensionPath, log);
  const slices = new SliceController(server, log);
  const diffs = new DiffView();
  running = server;

  // The client library registers the server's own commands, such as `ir-analyzer.slice`. These names must differ.
  const commands: Record<string, () => unknown> = {
    showBackwardSlice: () => slices.show("backward"),
    showForwardSlice: () => slices.show("forward"),
    extractBackwardSlice: () => extractSlice(server),
    nextInSlice: () => slices.step(1),
    previousInSlice: () => slices.step(-1),
    clearSlice: () => slices.clear(),
    restartServer: () => server.restart(),
    showLog: () => log.show(),
  };
  context.subscriptions.push(
    slices,
    registerGraphs(context.extensionUri, server, slices),
    diffs,
    registerInspection(server, diffs, log),
    server.status,
    registerTools(context, server, diffs, log),
    log,
    ...Object.entries(commands).map(([name, run]) => command(name, run)),
    // The server learns of trust only when it starts.
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("ir-analyzer.server")) await server.restart();
    }),
  );
  void mentionOtherExtension(context.globalState);
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
