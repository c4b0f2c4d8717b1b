// Draws a slice in each editor that shows its document.
//
// Invariant: the number of decorations does not grow with the slice. Text is decorated only near
// the viewport, and scroll bar marks that would touch are joined.

import * as vscode from "vscode";
import { languageOf } from "../languages";
import { comments } from "./comments";
import type { ShownSlice } from "./controller";
import { describe, type Member } from "./model";
import { gaps, merge, overlapping, type Span } from "./spans";

/** Lines decorated above and below the viewport, so that scrolling shows no bare text. */
const MARGIN_LINES = 150;
/** About as many as a scroll bar has pixels. */
const MAX_MARKS = 1000;

type StyleName = "member" | "possible" | "rest" | "root" | "count" | "mark";

export class SlicePainter implements vscode.Disposable {
  private shown: ShownSlice | undefined;
  private readonly styles = createStyles();
  private readonly resources = vscode.Disposable.from(
    ...Object.values(this.styles),
    vscode.window.onDidChangeVisibleTextEditors(() => this.show(this.shown)),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
      if (textEditor.document === this.shown?.document) this.paintViewport(textEditor, this.shown);
    }),
  );

  show(shown: ShownSlice | undefined): void {
    this.shown = shown;
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor.document === shown?.document) {
        this.paintLandmarks(editor, shown);
        this.paintViewport(editor, shown);
      } else {
        for (const style of Object.values(this.styles)) editor.setDecorations(style, []);
      }
    }
  }

  dispose(): void {
    this.resources.dispose();
  }

  private paintLandmarks(editor: vscode.TextEditor, { document, slice }: ShownSlice): void {
    const length = document.offsetAt(new vscode.Position(document.lineCount, 0));
    decorate(editor, this.styles.mark, merge(slice.members, length / MAX_MARKS));
    decorate(editor, this.styles.root, [slice.root]);
    const { end } = document.lineAt(document.positionAt(slice.origin)).range;
    const renderOptions = { after: { contentText: describe(slice) } };
    editor.setDecorations(this.styles.count, [{ range: new vscode.Range(end, end), renderOptions }]);
  }

  private paintViewport(editor: vscode.TextEditor, { document, slice }: ShownSlice): void {
    const lineStart = (line: number): number => document.offsetAt(new vscode.Position(Math.max(line, 0), 0));
    const padded = editor.visibleRanges.map(({ start, end }) => ({
      start: lineStart(start.line - MARGIN_LINES),
      end: lineStart(end.line + MARGIN_LINES),
    }));
    const windows = merge(padded, 0);
    const members = windows.flatMap((window) =>
      overlapping(slice.members, window).flatMap((member) => unindented(document, member, window)),
    );
    const certain = members.filter(({ reason }) => reason === undefined);
    const possible = members.flatMap(({ reason, ...span }) =>
      reason === undefined ? [] : { range: rangeOf(document, span), hoverMessage: explanation(reason) },
    );
    const others = windows.flatMap((window) => gaps(slice.members, window)).flatMap((gap) => gaps([slice.root], gap));
    // Themes already give comments a faint colour.
    const spared = windows.flatMap((window) => commentsIn(document, window));
    const rest = others.flatMap((span) => gaps(spared, span));
    decorate(editor, this.styles.member, certain);
    editor.setDecorations(this.styles.possible, possible);
    decorate(editor, this.styles.rest, rest);
  }
}

function commentsIn(document: vscode.TextDocument, lines: Span): Span[] {
  const text = document.getText(new vscode.Range(document.positionAt(lines.start), document.positionAt(lines.end)));
  return comments(text, languageOf(document)).map(({ start, end }) => ({
    start: lines.start + start,
    end: lines.start + end,
  }));
}

/** The part of `span` in `window`, line by line, so that a wrapped operation's indentation stays bare. */
function unindented(document: vscode.TextDocument, span: Member, window: Span): Member[] {
  const start = Math.max(span.start, window.start);
  const range = new vscode.Range(document.positionAt(start), document.positionAt(Math.min(span.end, window.end)));
  const lines = document.getText(range).matchAll(/\S.*/g);
  return Array.from(lines, (line) => ({
    ...span,
    start: start + line.index,
    end: start + line.index + line[0].length,
  }));
}

function decorate(editor: vscode.TextEditor, style: vscode.TextEditorDecorationType, spans: readonly Span[]): void {
  const ranges = spans.map((span) => rangeOf(editor.document, span));
  editor.setDecorations(style, ranges);
}

function rangeOf(document: vscode.TextDocument, { start, end }: Span): vscode.Range {
  return new vscode.Range(document.positionAt(start), document.positionAt(end));
}

function explanation(reason: string): vscode.MarkdownString {
  return new vscode.MarkdownString().appendText(`In the slice ${reason}.`);
}

function createStyles(): Record<StyleName, vscode.TextEditorDecorationType> {
  const style = (options: vscode.DecorationRenderOptions): vscode.TextEditorDecorationType =>
    vscode.window.createTextEditorDecorationType({
      rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
      ...options,
    });
  const accent = new vscode.ThemeColor("irAnalyzer.sliceAccent");
  return {
    member: style({ backgroundColor: new vscode.ThemeColor("irAnalyzer.sliceBackground"), borderRadius: "3px" }),
    possible: style({
      backgroundColor: new vscode.ThemeColor("irAnalyzer.slicePossibleBackground"),
      borderRadius: "3px",
      opacity: "0.75",
    }),
    // VS Code's lighter fading of dead code would otherwise win, and make it stand out from the rest.
    rest: style({ opacity: "0.45 !important" }),
    root: style({ borderColor: accent, borderStyle: "solid", borderWidth: "1px", borderRadius: "3px" }),
    count: style({ after: { color: accent, fontStyle: "italic", margin: "0 0 0 2em" } }),
    mark: style({ overviewRulerColor: accent, overviewRulerLane: vscode.OverviewRulerLane.Center }),
  };
}
