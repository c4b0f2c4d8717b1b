// The URIs of a dump and of one side of its diff. Each holds all that is needed to read it, whatever the list is on by then.

import { posix } from "node:path";
import * as vscode from "vscode";
import { LANGUAGES } from "../languages";
import { DUMP, DUMP_DIFF } from "../tools/schemes";
import { shortened } from "../plainText";
import type { DumpName, Side } from "./protocol";

const MAX_NAME_LENGTH = 80;

export interface Address {
  readonly log: vscode.Uri;
  readonly dump: number;
  /** Only a diff has these. Without a function, it is of the whole dump. */
  readonly side?: Side;
  readonly function?: string;
}

/** The path lies beside the log, by which the server finds the project and the source files. Its ending sets the language. */
export function uriOf({ log, ...rest }: Address, { title, language }: DumpName): vscode.Uri {
  const ending = LANGUAGES.find(({ id }) => id === language)?.extensions[0] ?? ".txt";
  const name = shortened(title.replaceAll(/[/\\]/g, " "), MAX_NAME_LENGTH);
  return vscode.Uri.from({
    scheme: rest.side ? DUMP_DIFF : DUMP,
    authority: log.authority,
    path: posix.join("/", posix.dirname(log.path), `${name} (line ${rest.dump + 1})${ending}`),
    query: JSON.stringify({ log: log.toString(), dump: rest.dump, side: rest.side, function: rest.function }),
  });
}

export function addressOf(uri: vscode.Uri): Address | undefined {
  if (uri.scheme !== DUMP && uri.scheme !== DUMP_DIFF) return undefined;
  const written = JSON.parse(uri.query) as Omit<Address, "log"> & { log: string };
  return { ...written, log: vscode.Uri.parse(written.log) };
}
