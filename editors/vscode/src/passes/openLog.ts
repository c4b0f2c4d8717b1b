// The log that the Pass Explorer is on: what the server last said of it, and which of its passes the user wants to see.

import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import type { Logs } from "./logs";
import type { Filter, LogFunction, Summary } from "./protocol";
import { watchLog } from "./watch";

/** A compiler writes its log many times a second. */
const REFRESH_PAUSE_MS = 1000;

export interface LogChange {
  /** The header's line of the first dump that may have changed. */
  readonly firstDump: number;
  readonly isReplaced: boolean;
}

export class OpenLog implements vscode.Disposable {
  summary: Summary | undefined;
  /** Why there is no summary. */
  failure: string | undefined;
  functionKey: string | undefined;
  private reading: Promise<void> | undefined;
  private isStale = true;
  /** A log that grows would start again what the user has just stopped. */
  private isCancelled = false;
  private timer: NodeJS.Timeout | undefined;
  private readonly lifetime = new vscode.CancellationTokenSource();
  private readonly changed = new vscode.EventEmitter<LogChange>();
  readonly onDidChange = this.changed.event;
  private readonly watcher: vscode.Disposable;

  /** The log is read only while `isWanted`, so one that nobody looks at costs nothing. */
  constructor(
    readonly uri: vscode.Uri,
    private readonly logs: Logs,
    private readonly isWanted: () => boolean,
  ) {
    this.watcher = watchLog(uri, () => {
      this.isStale = true;
      this.readSoon();
    });
  }

  /** `undefined` for the whole log, and while a log that is being written anew has not reached the function. */
  get function(): LogFunction | undefined {
    const [wanted, functions] = [this.functionKey, this.summary?.functions ?? []];
    if (wanted === undefined) return undefined;
    // A key gets longer once a growing log has shown the module around the function.
    return functions.find(({ key }) => key === wanted) ?? functions.find(({ key }) => key.endsWith(`::${wanted}`));
  }

  filter(all: boolean): Filter {
    return { function: this.function?.key, all };
  }

  /** Closing the log cancels the question. */
  ask<T>(name: string, argument: object): Promise<T> {
    return this.logs.ask<T>(name, this.uri, argument, this.lifetime.token);
  }

  /** Reads the log if it may have changed, or with `force` in any case. */
  async read(force = false): Promise<void> {
    this.isStale ||= force;
    if (this.isStale) this.reading ??= this.readNow().finally(() => (this.reading = undefined));
    await this.reading;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.lifetime.cancel();
    this.watcher.dispose();
    this.changed.dispose();
  }

  private readSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.reading) this.readSoon();
      else if (this.isWanted() && !this.isCancelled) void this.read();
    }, REFRESH_PAUSE_MS);
  }

  private async readNow(): Promise<void> {
    const old = this.summary;
    [this.isStale, this.isCancelled] = [false, false];
    try {
      this.summary = await this.ask<Summary>("logSummary", {});
      this.failure = undefined;
    } catch (error) {
      this.summary = undefined;
      this.isCancelled = error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled;
      this.failure = this.isCancelled
        ? 'Reading was cancelled. "Refresh Passes" goes on with it.'
        : (error as Error).message;
    }
    const isReplaced = old !== undefined && old.generation !== this.summary?.generation;
    // The last dump may have been cut off.
    this.changed.fire({ isReplaced, firstDump: isReplaced ? 0 : (old?.lastDump ?? 0) });
  }
}
