import assert from "node:assert/strict";
import { test } from "node:test";
import { gaps, indexAt, merge, neighbour, normalize, overlapping, type Span } from "../src/slice/spans";

const span = (start: number, end: number): Span => ({ start, end });
const three = [span(2, 4), span(6, 8), span(20, 25)];

test("normalize sorts, drops repeats, and ends an outer span where an inner one starts", () => {
  assert.deepEqual(normalize([span(20, 25), span(2, 4), span(6, 8), span(2, 4)]), three);
  assert.deepEqual(normalize([span(4, 6), span(0, 10)]), [span(0, 4), span(4, 6)]);
});

test("merge joins only near neighbours", () => {
  assert.deepEqual(merge(three, 2), [span(2, 8), span(20, 25)]);
  assert.deepEqual(merge(three, 1), three);
  assert.deepEqual(merge([span(0, 9), span(3, 5)], 0), [span(0, 9)]);
});

test("a window takes the spans that reach into it, but not those that touch it", () => {
  assert.deepEqual(overlapping(three, span(3, 21)), three);
  assert.deepEqual(overlapping(three, span(4, 20)), [span(6, 8)]);
});

test("gaps are the rest of the window", () => {
  assert.deepEqual(gaps(three, span(0, 10)), [span(0, 2), span(4, 6), span(8, 10)]);
  assert.deepEqual(gaps(three, span(3, 22)), [span(4, 6), span(8, 20)]);
  assert.deepEqual(gaps(three, span(10, 15)), [span(10, 15)]);
  assert.deepEqual(gaps(three, span(21, 23)), []);
});

test("a cursor at either edge is on the span", () => {
  const found = [1, 2, 4, 5, 25, 26].map((offset) => indexAt(three, offset));
  assert.deepEqual(found, [undefined, 0, 0, undefined, 2, undefined]);
});

test("stepping skips the span at the cursor and wraps round", () => {
  const starts = (step: 1 | -1): unknown[] => [0, 2, 5, 7, 22, 30].map((at) => neighbour(three, at, step)?.start);
  assert.deepEqual(starts(1), [2, 6, 6, 20, 2, 2]);
  assert.deepEqual(starts(-1), [20, 20, 2, 2, 6, 20]);
  assert.equal(neighbour([], 0, -1), undefined);
});
