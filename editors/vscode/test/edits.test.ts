import assert from "node:assert/strict";
import { test } from "node:test";
import { type Edit, followEdits } from "../src/slice/edits";

const TEXT = "aaa bbb ccc";
const WORDS = [0, 4, 8].map((start) => ({ start, end: start + 3 }));

/** What the spans of the three words cover after the edits, each given as offset, length and new text. */
function covered(...replacements: [number, number, string][]): string[] {
  const edits = replacements.map(([rangeOffset, rangeLength, text]): Edit => ({ rangeOffset, rangeLength, text }));
  const edited = edits.reduce(
    (text, edit) => text.slice(0, edit.rangeOffset) + edit.text + text.slice(edit.rangeOffset + edit.rangeLength),
    TEXT,
  );
  return followEdits(WORDS, edits).map(({ start, end }) => edited.slice(start, end));
}

test("typing inside a span widens it, and typing at its edge does not", () => {
  assert.deepEqual(covered([5, 0, "XY"]), ["aaa", "bXYbb", "ccc"]);
  assert.deepEqual(covered([4, 0, "XY"]), ["aaa", "bbb", "ccc"]);
  assert.deepEqual(covered([7, 0, "XY"]), ["aaa", "bbb", "ccc"]);
});

test("an edit across two spans leaves each its own part", () => {
  assert.deepEqual(covered([2, 3, "XYZW"]), ["aa", "bb", "ccc"]);
});

test("a span goes with its text", () => {
  assert.deepEqual(covered([4, 4, ""]), ["aaa", "ccc"]);
  assert.deepEqual(covered([4, 3, "other"]), ["aaa", "ccc"]);
  assert.deepEqual(covered([0, 11, TEXT]), []);
});

test("several edits at once apply in their order, whichever way they run", () => {
  assert.deepEqual(covered([9, 1, "22"], [5, 1, ""], [1, 0, "1"]), ["a1aa", "bb", "c22c"]);
  assert.deepEqual(covered([1, 0, "1"], [6, 1, ""], [9, 1, "22"]), ["a1aa", "bb", "c22c"]);
});
