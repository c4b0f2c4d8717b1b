// Owns the server process. Starts and stops are queued, so there is never more than one.

import { homedir } from "node:os";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
import { serverCommand } from "./serverCommand";
import { ServerStatus } from "./serverStatus";
import { BYTECODE, ELIDED } from "./tools/schemes";

/** With these commands the server would show a patch file, where VS Code has a diff view. */
const DIFF_COMMANDS = new Map([
  ["ir-analyzer.showPipeline", "ir-analyzer.runPipeline"],
  ["ir-analyzer.showDumpDiff", "ir-analyzer.diffWithPreviousDump"],
]);

/** The library would add its own notifications to ours when the server fails to start. */
class Client extends LanguageClient {
  hasStarted = false;

  override error(message: string, data?: unknown, showNotification: boolean | "force" = true): void {
    super.error(message, data, this.hasStarted && showNotification);
  }
}

export class Server {
  readonly status = new ServerStatus();
  private current: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Runs one of the server's commands, once a start that is under way has ended. Rejects if no server runs. */
  async execute<T>(name: string, argument: object, token?: vscode.CancellationToken): Promise<T> {
    const client = await this.current;
    if (!client?.isRunning()) throw new Error('the server is not running. Try "ir-analyzer: Restart Server".');
    const params = { command: `ir-analyzer.${name}`, arguments: [argument] };
    return (await client.sendRequest(ExecuteCommandRequest.type, params, token)) as T;
  }

  async restart(): Promise<void> {
    this.current = this.stop().then(() => this.start());
    await this.current;
  }

  async stop(): Promise<void> {
    const client = await this.current;
    try {
      if (client?.isRunning()) await client.dispose();
    } catch (error) {
      // The library kills a server that does not answer, so a new one can still start.
      this.log.warn("The server did not stop in good order.", error);
    }
  }

  private async start(): Promise<LanguageClient | undefined> {
    const configured = vscode.workspace.getConfiguration("ir-analyzer").get("server.path", "");
    const command = serverCommand(configured, this.extensionPath);
    this.log.info(`Starting ${command}`);
    const client = new Client(
      "ir-analyzer",
      "ir-analyzer",
      // By default it would start in the open folder, where a relative path would name that folder's program.
      { command, options: { cwd: homedir() } },
      {
        documentSelector: ["file", "untitled", BYTECODE, ELIDED].map((scheme) => ({ scheme, language: "mlir" })),
        initializationOptions: { trusted: vscode.workspace.isTrusted },
        initializationFailedHandler: (error: unknown) => {
          this.log.error("The server could not be initialized.", error);
          return false;
        },
        middleware: {
          executeCommand: (name, args: unknown[], next): unknown => {
            const own = DIFF_COMMANDS.get(name);
            return own ? vscode.commands.executeCommand(own, ...args) : next(name, args);
          },
        },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        // The server's whole log goes to standard error, which the library would label as errors.
        stdioOptions: { stdout: logLines, stderr: logLines },
      },
    );
    this.status.follow(client);
    try {
      await client.start();
      client.hasStarted = true;
      return client;
    } catch {
      // The library has already logged the cause.
      void offerSettings(command);
      return undefined;
    }
  }
}

function logLines(input: Readable, log: vscode.LogOutputChannel): void {
  createInterface(input).on("line", (line) => log.info(line));
}

async function offerSettings(command: string): Promise<void> {
  const message = `ir-analyzer could not start ${command}. Check the setting ir-analyzer.server.path.`;
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "ir-analyzer.server.path");
  }
}
