// Holds the one slice on show, and keeps it true to the text.
//
// An edit moves the slice at once, and the server is asked again when typing pauses.
// Invariant: an answer is used only if no edit and no other question came after its question.

import * as vscode from "vscode";
import { languageOf } from "../languages";
import { showFailure } from "../command";
import type { Server } from "../server";
import { comments } from "./comments";
import { type Direction, type Slice, sliceAfter } from "./model";
import { SlicePainter } from "./painter";
import { requestSlice } from "./request";
import { neighbour } from "./spans";
import { SliceStatus } from "./status";

const TYPING_PAUSE_MS = 200;

export interface ShownSlice {
  readonly document: vscode.TextDocument;
  readonly slice: Slice;
}

export class SliceController implements vscode.Disposable {
  private shown: ShownSlice | undefined;
  private question: vscode.CancellationTokenSource | undefined;
  private refreshTimer: NodeJS.Timeout | undefined;
  private readonly painter = new SlicePainter();
  private readonly status = new SliceStatus();
  private readonly changed = new vscode.EventEmitter<ShownSlice | undefined>();
  readonly onDidChange = this.changed.event;
  private readonly opened = new vscode.EventEmitter<void>();
  /** The user has asked for a slice, and it is on show. */
  readonly onDidOpen = this.opened.event;
  /** Where the last step put the cursor. */
  private steppedTo: number | undefined;
  private readonly resources = vscode.Disposable.from(
    this.changed,
    this.opened,
    this.painter,
    this.status,
    vscode.workspace.onDidChangeTextDocument((event) => this.follow(event)),
    vscode.workspace.onDidCloseTextDocument((document) => {
      if (document === this.shown?.document) this.clear();
    }),
  );

  constructor(
    private readonly server: Server,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Shows the slice at the cursor. */
  async show(direction: Direction): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return;
    const { document, selection } = editor;
    try {
      // A selected name ends just outside itself, so its start is the better place to ask.
      const slice = await this.ask(document, document.offsetAt(selection.start), direction);
      if (slice && slice.members.length > 0) this.opened.fire();
      if (slice?.members.length === 0) {
        void vscode.window.showInformationMessage("No slice here. Put the cursor on a value or an operation.");
      }
    } catch (error) {
      void showFailure(error);
    }
  }

  /** Moves the cursor to the next (1) or previous (-1) operation of the slice. */
  step(step: 1 | -1): void {
    const editor = vscode.window.activeTextEditor;
    if (!editor || editor.document !== this.shown?.document) return;
    const member = neighbour(this.shown.slice.members, editor.document.offsetAt(editor.selection.active), step);
    if (!member) return;
    this.steppedTo = member.start;
    const start = editor.document.positionAt(member.start);
    editor.selection = new vscode.Selection(start, start);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  /** Whether the cursor is where the slice on show starts, or where stepping through it has led. */
  isAtCursor({ document, selection }: vscode.TextEditor): boolean {
    if (document !== this.shown?.document) return false;
    const origin = document.positionAt(this.shown.slice.origin);
    const word = document.getWordRangeAtPosition(origin) ?? new vscode.Range(origin, origin);
    return word.contains(selection.start) || document.offsetAt(selection.start) === this.steppedTo;
  }

  clear(): void {
    this.withdrawQuestion();
    this.display(undefined);
  }

  dispose(): void {
    this.withdrawQuestion();
    this.resources.dispose();
  }

  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document !== this.shown?.document || contentChanges.length === 0) return;
    const moved = sliceAfter(this.shown.slice, contentChanges);
    const slice = moved && !isInComment(document, moved.origin) ? moved : undefined;
    this.withdrawQuestion();
    this.display(slice && { document, slice });
    if (!slice) return;
    this.refreshTimer = setTimeout(() => {
      this.ask(document, slice.origin, slice.direction).catch((error: unknown) => {
        this.log.warn("The slice could not be brought up to date.", error);
      });
    }, TYPING_PAUSE_MS);
  }

  /** Puts the server's answer in place of the slice on show, and returns it. Returns nothing if it was overtaken. */
  private async ask(document: vscode.TextDocument, origin: number, direction: Direction): Promise<Slice | undefined> {
    this.withdrawQuestion();
    this.question = new vscode.CancellationTokenSource();
    const { token } = this.question;
    const { version } = document;
    const overtaken = (): boolean => token.isCancellationRequested || document.isClosed || document.version !== version;
    try {
      const answer = requestSlice(this.server, document, origin, direction, token);
      const slice = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: "Slicing" },
        () => answer,
      );
      if (overtaken()) return undefined;
      this.display(slice.members.length > 0 ? { document, slice } : undefined);
      return slice;
    } catch (error) {
      if (overtaken()) return undefined;
      this.display(undefined);
      throw error;
    }
  }

  private withdrawQuestion(): void {
    clearTimeout(this.refreshTimer);
    this.question?.cancel();
    this.question = undefined;
  }

  private display(shown: ShownSlice | undefined): void {
    this.shown = shown;
    this.steppedTo = undefined;
    this.painter.show(shown);
    this.status.show(shown);
    this.changed.fire(shown);
  }
}

function isInComment(document: vscode.TextDocument, offset: number): boolean {
  const { line, character } = document.positionAt(offset);
  return comments(document.lineAt(line).text, languageOf(document)).some(({ start }) => start <= character);
}
