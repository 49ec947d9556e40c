import assert from "node:assert/strict";
import { test } from "node:test";
import { SaxesParser } from "saxes";
import * as specs from "./specs.js";
import { unwedge, write } from "./support.js";

/** @typedef {{name: string, file: string, outcome: string, type?: string, text: string}} Case */

/** Parses strictly, and holds the totals to the cases. @type {(args: string[], status: number) => Case[]} */
function cases(args, status) {
  /** @type {Case[]} */
  const found = [];
  /** @type {{attributes: Record<string, string>, first: number}[]} */
  const suites = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    if (name.startsWith("testsuite")) suites.push({ attributes, first: found.length });
    if (name === "testcase") found.push({ name: attributes.name, file: attributes.file, outcome: "pass", text: "" });
    if (name === "failure" || name === "error") Object.assign(found[found.length - 1], { outcome: name, type: attributes.type });
  });
  parser.on("text", (text) => found.length > 0 && (found[found.length - 1].text += text));
  parser.on("closetag", ({ name }) => {
    const suite = name.startsWith("testsuite") && suites.pop();
    if (!suite) return;
    const members = found.slice(suite.first);
    /** @param {string} outcome */
    const count = (outcome) => members.filter((member) => member.outcome === outcome).length;
    const { tests, failures, errors } = suite.attributes;
    assert.deepEqual([tests, failures, errors].map(Number), [members.length, count("failure"), count("error")]);
  });
  parser.write(unwedge([...args, "--format", "junit"], status)).close();
  return found;
}

/** @type {(args: string[], status: number) => string[]} */
const outcomes = (args, status) => cases(args, status).map(({ outcome, type }) => (type ? `${outcome} ${type}` : outcome));

test("only ok is a pass", () => {
  const file = write("verdicts.uw", specs.verdicts);
  assert.deepEqual(outcomes(["check", file, write("wrong.uw", specs.misspelt)], 2), [
    "pass",
    "failure violation",
    "failure deadlock",
    "failure livelock",
    "failure starvation",
    "failure unreachable",
    "error invalid",
    "error unknown-name",
  ]);
  assert.deepEqual(outcomes(["check", "missing.uw"], 2), ["error unreadable-file"]);
  for (const command of ["check", "test"]) {
    assert.deepEqual(outcomes([command, file, "--scenario", "ok", "--max-states", "1"], 3), ["error incomplete"]);
  }
});

test("each expect line is a case, and a failure carries its explanation", () => {
  const [passed, failed] = cases(["test", write("verdicts.uw", specs.verdicts)], 1);
  assert.deepEqual([passed.name, passed.outcome], ["ok: expect ok", "pass"]);
  assert.deepEqual([failed.name, failed.outcome], ["violation: expect ok", "failure"]);
  assert.match(failed.text, /invariant low can be broken[^]*unwedge check verdicts\.uw --scenario violation/);
});

test("any text gives well-formed XML, and stays as it was", () => {
  for (const text of specs.awkward) {
    const [found] = cases(["check", write(specs.awkwardPath, specs.specWith(text))], 1);
    assert.equal(found.file, specs.awkwardPath);
    assert.ok(found.text.includes(text), found.text);
  }
  for (const command of ["check", "test"]) {
    const [found] = cases([command, specs.controlFile()], 1);
    assert.equal(found.file, "control\\x0a\\x02.uw");
    assert.ok(found.text.includes("a\\x01\\x1b[31m\\x7f\\xff\\xc3 \\uffff"));
  }
});

test("lint passes only the files that it found no mistake in", () => {
  const files = [write("good.uw", specs.twoFindings), write("wrong.uw", specs.misspelt), "missing.uw"];
  const found = cases(["lint", ...files], 2);
  assert.deepEqual(found.filter(({ outcome }) => outcome === "pass").map(({ file }) => file), ["good.uw"]);
  assert.deepEqual(found.flatMap(({ type }) => type ?? []).sort(), ["unknown-name", "unreadable-file"]);
});
