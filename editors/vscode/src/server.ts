// Owns the server process. Starts and stops are queued, so there is never more than one.

import { homedir } from "node:os";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
import { showFailure } from "./command";
import { LANGUAGES } from "./languages";
import { middleware } from "./middleware";
import { serverCommand } from "./serverCommand";
import { ServerStatus } from "./serverStatus";
import { SERVED_SCHEMES } from "./tools/schemes";

/** The library would add its own notifications to ours when the server fails to start. */
class Client extends LanguageClient {
  hasStarted = false;

  override error(message: string, data?: unknown, showNotification: boolean | "force" = true): void {
    super.error(message, data, this.hasStarted && showNotification);
  }
}

export class Server {
  readonly status = new ServerStatus();
  private current: Promise<LanguageClient | undefined> | undefined;

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Runs one of the server's commands, once a start that is under way has ended. Rejects if no server runs. */
  async execute<T>(name: string, argument: object, token?: vscode.CancellationToken): Promise<T> {
    const client = await this.ensureStarted();
    if (!client?.isRunning()) throw new Error('The server is not running. Try "ir-analyzer: Restart Server".');
    const params = { command: `ir-analyzer.${name}`, arguments: [argument] };
    return (await client.sendRequest(ExecuteCommandRequest.type, params, token)) as T;
  }

  /** A window without IR in it needs no server. */
  ensureStarted(): Promise<LanguageClient | undefined> {
    return (this.current ??= this.start());
  }

  async restartIfStarted(): Promise<void> {
    if (this.current) await this.restart();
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
        documentSelector: SERVED_SCHEMES.flatMap((scheme) => LANGUAGES.map(({ id }) => ({ scheme, language: id }))),
        initializationOptions: { trusted: vscode.workspace.isTrusted },
        initializationFailedHandler: (error: unknown) => {
          this.log.error("The server could not be initialized.", error);
          return false;
        },
        middleware,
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
      void showFailure(new Error(`The server could not start: ${command}. Check the setting ir-analyzer.server.path.`));
      return undefined;
    }
  }
}

function logLines(input: Readable, log: vscode.LogOutputChannel): void {
  createInterface(input).on("line", (line) => log.info(line));
}
