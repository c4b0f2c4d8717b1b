import assert from "node:assert/strict";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { serverCommand } from "../src/serverCommand";

test("with no setting, the bundled server runs", () => {
  assert.equal(dirname(serverCommand(" ", "extension")), join("extension", "server"));
});

test("a setting is used as written, but for a leading tilde", () => {
  assert.equal(serverCommand("ir-analyzer", "extension"), "ir-analyzer");
  assert.equal(serverCommand("~/bin/ir-analyzer", "extension"), join(homedir(), "bin", "ir-analyzer"));
});
