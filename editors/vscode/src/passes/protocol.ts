// What the server's commands for logs take and give. A dump is known by its header's line in the log, counted from 0.

import type { Position, Range } from "vscode-languageclient/node";

export type Side = "before" | "after";
export type Direction = "next" | "previous";

/** The id of a language. Machine IR has none. */
export type DumpLanguage = string | null;

export interface LogFunction {
  /** Names it in other commands, and no other function of the log. */
  readonly key: string;
  readonly name: string;
  readonly demangled: string | null;
  readonly dumps: number;
  readonly changes: number;
}

export interface Summary {
  /** Stays the same while the log only grows. */
  readonly generation: number;
  readonly dumps: number;
  readonly lastDump: number | null;
  readonly functions: readonly LogFunction[];
}

/** Which passes a list holds: those of one function or of the whole log, and all of them or those that changed it. */
export interface Filter {
  readonly function?: string;
  readonly all: boolean;
}

/** What a dump needs to be opened. */
export interface DumpName {
  readonly dump: number;
  /** Such as `After CSE`. */
  readonly title: string;
  /** Such as `CSE`. */
  readonly pass: string;
  readonly language: DumpLanguage;
}

/** `shared` is a change that other passes may have made. */
export type Effect = "nothing" | "unknown" | "locations" | "shared" | "created" | "removed" | "code";

export interface Pass extends DumpName {
  /** Its place in the list. */
  readonly index: number;
  readonly flag: string | null;
  readonly options: string | null;
  readonly subject: string | null;
  readonly failed: boolean;
  /** It is the dump before a pass, and the dump after that pass tells the same. */
  readonly repeated: boolean;
  readonly effect: Effect;
  readonly added: number;
  readonly removed: number;
  /** Such as `+2 -3` or `unchanged`. */
  readonly summary: string;
  /** The pass that ran this one. */
  readonly within: string | null;
  /** Why its diff may not be the work of this pass alone. */
  readonly doubt: string | null;
  /** The URI of its file, in a folder of dumps. */
  readonly file: string | null;
}

export interface PassList {
  readonly total: number;
  /** The places of the failed passes, in the whole list. */
  readonly failed: readonly number[];
  readonly passes: readonly Pass[];
}

export interface Version {
  readonly dump: number | null;
  readonly title: string;
  readonly text: string;
}

export type Diff = Record<Side, Version>;

/** A position in the log, or with `dump` in that dump's text, or with `side` too in that side of its diff. */
export interface LogPlace {
  readonly position: Position;
  readonly dump?: number;
  readonly side?: Side;
  readonly function?: string;
}

export interface Located extends DumpName {
  readonly function: string | null;
  /** In the dump's text. */
  readonly range: Range;
}

export interface Found extends Located {
  readonly message: string | null;
}

/** The first line of an operation, counted from its dump's header. */
export interface Counterpart {
  readonly line: number;
  readonly text: string;
}

export interface HistoryStep extends DumpName {
  readonly function: string | null;
  /** The pass or the passes that did it. Among dumps before passes, that is not the pass of the step's own dump. */
  readonly cause: string;
  readonly causeDump: number | null;
  readonly notable: boolean;
  readonly event: string;
  readonly summary: string;
  readonly details: readonly string[];
  readonly evidence: string | null;
  readonly guess: boolean;
  /** There are none once the operation is gone. */
  readonly counterparts: readonly Counterpart[];
  /** What its users take in its place. */
  readonly replacement: Counterpart | null;
}

export interface History {
  readonly operation: string;
  readonly function: string | null;
  readonly steps: readonly HistoryStep[];
}

export interface Test {
  readonly language: string;
  readonly text: string;
}
