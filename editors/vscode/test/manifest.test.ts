import assert from "node:assert/strict";
import { test } from "node:test";
import manifest from "../package.json";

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
