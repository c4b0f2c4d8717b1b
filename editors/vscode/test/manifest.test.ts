import assert from "node:assert/strict";
import { test } from "node:test";
import manifest from "../package.json";
import { LANGUAGES } from "../src/languages";

const settings: Record<string, { scope?: string; type: string }> = manifest.contributes.configuration.properties;

test("no workspace can choose the server", () => {
  assert.equal(settings["ir-analyzer.server.path"]?.scope, "machine");
});

test("an untrusted workspace can set no other program", () => {
  const programs = Object.keys(settings).filter(
    (name) => name.endsWith(".path") && settings[name]?.scope !== "machine",
  );
  assert.deepEqual(programs, manifest.capabilities.untrustedWorkspaces.restrictedConfigurations);
});

test("the manifest and the code know the same languages", () => {
  const declared = manifest.contributes.languages.map(({ id, extensions }) => [id, ...extensions]);
  assert.deepEqual(
    declared,
    LANGUAGES.map(({ id, extensions, binary }) => [id, ...extensions, binary.extension]),
  );
  for (const { tool } of LANGUAGES) assert.ok(settings[tool.setting], tool.setting);
});
