// The entry point: starts the server and binds each command to the part that carries it out.

import * as vscode from "vscode";
import llvmTour from "../../../examples/tour.ll";
import mlirTour from "../../../examples/tour.mlir";
import { command } from "./command";
import { DiffView } from "./diffView";
import { registerGraphs } from "./graph";
import { registerHoverEscape } from "./hoverEscape";
import { registerInspection } from "./inspect";
import { isServed, type Language, LLVM, MLIR } from "./languages";
import { mentionOtherExtension } from "./otherExtension";
import { Passes } from "./passes";
import { registerReports } from "./report";
import { Server } from "./server";
import { simplify } from "./simplify";
import { SliceController } from "./slice/controller";
import { extractSlice } from "./slice/extract";
import { registerTools } from "./tools";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("ir-analyzer", { log: true });
  const server = new Server(context.extensionPath, log);
  const slices = new SliceController(server, log);
  const diffs = new DiffView();
  const passes = new Passes(server, log);
  running = server;

  // The client library registers the server's own commands, such as `ir-analyzer.slice`. These names must differ.
  const commands: Record<string, (argument: unknown) => unknown> = {
    showBackwardSlice: () => slices.show("backward"),
    showForwardSlice: () => slices.show("forward"),
    extractBackwardSlice: (place) => extractSlice(server, place),
    simplifyFile: () => simplify("file"),
    simplifyFunction: () => simplify("function"),
    openTour: () => openTour(MLIR, mlirTour),
    openLlvmTour: () => openTour(LLVM, llvmTour),
    nextInSlice: () => slices.step(1),
    previousInSlice: () => slices.step(-1),
    clearSlice: () => slices.clear(),
    restartServer: () => server.restart(),
    showLog: () => log.show(),
  };
  context.subscriptions.push(
    slices,
    registerGraphs(context.extensionUri, server, slices),
    registerReports(context.extensionUri, server, slices),
    diffs,
    passes,
    registerInspection(server, diffs, passes, log),
    registerHoverEscape(),
    server.status,
    registerTools(context, server, diffs, passes, log),
    log,
    ...Object.entries(commands).map(([name, run]) => command(name, run)),
    // The server learns of trust only when it starts.
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restartIfStarted()),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("ir-analyzer.server")) await server.restartIfStarted();
    }),
  );
  // The extension is active in every window, to see a huge file's tab before the file has loaded.
  const startFor = (document: vscode.TextDocument): void => {
    if (!isServed(document)) return;
    if (document.languageId === MLIR.id) void mentionOtherExtension(context.globalState);
    void server.ensureStarted();
  };
  context.subscriptions.push(vscode.workspace.onDidOpenTextDocument(startFor));
  vscode.workspace.textDocuments.forEach(startFor);
}

async function openTour({ id }: Language, content: string): Promise<void> {
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: id, content }));
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
