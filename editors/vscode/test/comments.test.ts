import assert from "node:assert/strict";
import { test } from "node:test";
import { LLVM, MLIR } from "../src/languages";
import { comments } from "../src/slice/comments";

test("a comment runs to the end of its line, and none starts in a string", () => {
  const text = 'a "x//\\"y" // one\r\n// two "\nb';
  const found = comments(text, MLIR).map(({ start, end }) => text.slice(start, end));
  assert.deepEqual(found, ["// one", '// two "']);
});

test("in LLVM IR a semicolon starts a comment, and a backslash escapes no quote", () => {
  const text = '@s = constant [3 x i8] c";//\\" ; one';
  assert.deepEqual(
    comments(text, LLVM).map(({ start, end }) => text.slice(start, end)),
    ["; one"],
  );
});
