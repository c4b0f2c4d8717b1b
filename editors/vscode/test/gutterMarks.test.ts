import assert from "node:assert/strict";
import { test } from "node:test";
import type { Range } from "vscode-languageclient/node";
import { gutterRuns, markName } from "../src/inspect/gutterMarks";

function lines(first: number, last = first): Range {
  return { start: { line: first, character: 0 }, end: { line: last, character: 1 } };
}

test("the bar breaks where the value is not live, and equal lines share a run", () => {
  const runs = gutterRuns({ definition: lines(1), covered: [lines(8, 9), lines(1, 5)], uses: [lines(5), lines(9)] });
  assert.deepEqual(
    runs.map(({ first, last, mark }) => `${first}-${last} ${markName(mark)}`),
    [
      "1-1 definition false true",
      "2-4 none true true",
      "5-5 use true false",
      "8-8 none false true",
      "9-9 use true false",
    ],
  );
});
