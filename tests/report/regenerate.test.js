import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as specs from "./specs.js";
import { binary, root, scratch, write } from "./support.js";

/** Runs a copy of scripts/reports whose project is the scratch folder. @param {string[]} args */
const reports = (...args) => spawnSync(join(scratch, "scripts/reports"), args, { env: { ...process.env, UNWEDGE: binary } }).status;
/** @param {string} name */
const report = (name) => readFileSync(join(scratch, "reports", name), "utf8");

test("scripts/reports mirrors the findings of scenarios/, and notices when it is stale", () => {
  cpSync(join(root, "scripts"), join(scratch, "scripts"), { recursive: true });
  mkdirSync(join(scratch, "scenarios/deep"), { recursive: true });
  write("scenarios/deep/mixed.uw", "var on = false\nscenario fine { goal dark: !on }\nscenario hangs { goal lit: on }");
  write("scenarios/bare file.uw", specs.twoFindings);
  write("scenarios/fine.uw", "var on = false\ngoal dark: !on");

  assert.deepEqual([reports("--check"), reports(), reports("--check")], [1, 0, 0]);
  assert.match(report("deep/mixed.md"), /^## Deadlock: scenarios\/deep\/mixed\.uw, scenario hangs/);
  assert.doesNotMatch(report("deep/mixed.html"), /, scenario fine/);
  assert.match(report("README.md"), /\(bare%20file\.md\)[^]*\| hangs \| deadlock \| lit \| \[Markdown\]\(deep\/mixed\.md\)/);
  assert.ok(!existsSync(join(scratch, "reports/fine.md")));

  rmSync(join(scratch, "scenarios/bare file.uw"));
  assert.deepEqual([reports("--check"), reports(), reports("--check")], [1, 0, 0]);
  assert.ok(!existsSync(join(scratch, "reports/bare file.md")));

  write("scenarios/wrong.uw", specs.misspelt);
  assert.equal(reports(), 2);
  assert.match(report("deep/mixed.md"), /Deadlock/);
});
