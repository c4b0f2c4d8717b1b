import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const registry = new Registry({
  onigLib: readFile(require.resolve("vscode-oniguruma/release/onig.wasm"))
    .then(loadWASM)
    .then(() => ({ createOnigScanner, createOnigString })),
  loadGrammar: async (scope) => {
    const path = join(__dirname, `../syntaxes/${scope.replace("source.", "").split(".")[0]}.tmLanguage.json`);
    return parseRawGrammar(await readFile(path, "utf8"), path);
  },
});

/** Checks which pieces of `source` have an innermost scope that includes `scope`. */
async function check(scope: string, source: string, expected: string[], root = "source.mlir"): Promise<void> {
  const grammar = await registry.loadGrammar(root);
  assert.ok(grammar);
  let state = INITIAL;
  const found = source.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter(({ scopes }) => scopes.at(-1)?.includes(scope))
      .map(({ startIndex, endIndex }) => line.slice(startIndex, endIndex));
  });
  assert.deepEqual(found, expected);
}

test("operation names, in custom and generic form and in any dialect", async () => {
  await check("operation", "%a, %b:2 = my.op %c", ["my.op"]);
  await check("operation", '%0 = "my.op"() : () -> i1\n"my.sink"(%0)', ['"my.op"', '"my.sink"']);
  await check("operation", "module { func.func @f() {\n  return\n} }", ["module", "func.func", "return"]);
  await check("operation", "%r = call @f()", ["call"]);
});

test("attribute names and wrapped bindings are not operations", async () => {
  const source = "{tt.divisibility = 16,\n  llvm.noalias, calls = 1}\n  %a = %b,\n  %c = d0)";
  await check("operation", source, []);
  await check("attribute-name", source, ["tt.divisibility", "calls"]);
});

test("each sigil has its own scope", async () => {
  const source = 'cf.br ^bb1(%x#1, %c-1_i32) @f::@"a b" #map !llvm.ptr';
  await check("value", source, ["%x#1", "%c-1_i32"]);
  await check("block", source, ["^bb1"]);
  await check("symbol", source, ["@f", '@"a b"']);
  await check("constant.attribute", source, ["#map"]);
  await check("type", source, ["!llvm.ptr"]);
});

test("a shape splits into dimensions and an element type", async () => {
  await check("numeric", "tensor<0x4x?xf32> vector<[8]xi1> !my.tile<64x32xf16>", ["0", "4", "?", "8", "64", "32"]);
  await check("support.type", "memref<2xvector<4xf8E4M3FN>> !my.tile<64xbf16>", [
    "memref",
    "vector",
    "f8E4M3FN",
    "bf16",
  ]);
  await check("numeric", "0x7F800000 1.5e-3 42", ["0x7F800000", "1.5e-3", "42"]);
});

test("a word is not coloured for a part of it", async () => {
  await check("support.type", "x index_cast i32x noti32 index", ["index"]);
  await check("keyword.control", "x total into to", ["to"]);
  await check("numeric", "(d0, s1)", []);
});

test("strings and comments hide each other, and an open string ends with its line", async () => {
  await check("comment", 'x "a // b" // "c"', ['// "c"']);
  await check("escape", String.raw`x "a\0A\"b"`, [String.raw`\0A`, String.raw`\"`]);
  await check("value", 'x "open %a\n%b', ["%b"]);
});

test("lit and FileCheck lines stand out from other comments", async () => {
  const source = "// RUN: opt %s\n// CHECK: %[[A:.*]] = {{.*}}\nx // GPU-NEXT: a\n// TODO: CHECK: [[B]]";
  await check("directive", source, ["RUN:", "CHECK:", "GPU-NEXT:"]);
  await check("parameter", source, ["%s", "[[A:.*]]", "{{.*}}"]);
  await check("pattern", source, ["{{.*}}"]);
});

test("Markdown's MLIR blocks are MLIR, and end at their fence", async () => {
  const source = "%a\n```mlir\n%b\n\n%c\n```\n%d\n```mlirx\n%e\n```";
  await check("value", source, ["%b", "%c"], "markdown.mlir.codeblock");
});

test("Markdown's LLVM blocks are LLVM IR", async () => {
  await check("value.llvm", "```llvm\n%a\n```\n%b", ["%a"], "markdown.mlir.codeblock");
});

const checkLlvm = (scope: string, source: string, expected: string[]): Promise<void> =>
  check(scope, source, expected, "source.llvm");

test("LLVM IR: instructions, but not names that look like them", async () => {
  await checkLlvm("operation", "add:\n  %add = tail call i32 @load(ptr noalias %or)\n  #dbg_value()\n  ret void", [
    "call",
    "#dbg_value",
    "ret",
  ]);
  await checkLlvm("support.type", "<4 x i32> ptr x86_fp80 i32x %i8 inaccessiblemem", ["i32", "ptr", "x86_fp80"]);
});

test("LLVM IR: each kind of name has its own scope", async () => {
  const source =
    '%T = type {}\n"a b": ; preds = %0\n  br i1 %"c d", label %7, label %if.end, !dbg !12\n7:\ndeclare void @"f;"() #0';
  await checkLlvm("type.named", source, ["%T"]);
  await checkLlvm("block", source, ['"a b":', "%7", "%if.end", "7:"]);
  await checkLlvm("value", source, ['%"c d"']);
  await checkLlvm("metadata", source, ["!dbg", "!12"]);
  await checkLlvm("symbol", source, ['@"f;"']);
  await checkLlvm("constant.attribute", source, ["#0"]);
  await checkLlvm("attribute-name", "!1 = !DILocation(line: 2, scope: !3)", ["line", "scope"]);
});

test("LLVM IR: literals, comments and directives", async () => {
  await checkLlvm("numeric", "-1 1.0e+03 0xH3C00 f0x7FF0 -inf i8 a1", ["-1", "1.0e+03", "0xH3C00", "f0x7FF0", "-inf"]);
  await checkLlvm("comment", String.raw`c";\" ; one`, ["; one"]);
  await checkLlvm("directive", "; RUN: opt %s\n;; CHECK-NEXT: ret\n; preds: none", ["RUN:", "CHECK-NEXT:"]);
});
