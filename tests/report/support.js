// Runs the binary that UNWEDGE names, and finds the browsers to open what it writes in.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const binary = resolve(process.env.UNWEDGE ?? join(root, "build/unwedge"));

/** A folder for this process's files. */
export const scratch = mkdtempSync(join(tmpdir(), "unwedge-report-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/**
 * Returns standard output, having checked the exit code and that the output is UTF-8.
 * @param {string[]} args
 * @param {number} status
 * @param {{cwd?: string, input?: string}} [options]
 */
export function unwedge(args, status, { cwd = scratch, input } = {}) {
  const run = spawnSync(binary, args, { cwd, input, maxBuffer: 1 << 28 });
  assert.ifError(run.error);
  assert.equal(run.status, status, run.stderr.toString());
  return new TextDecoder("utf-8", { fatal: true }).decode(run.stdout);
}

/**
 * Writes a file into the scratch folder, and returns its name.
 * @param {string} name
 * @param {string | Buffer} text
 */
export function write(name, text) {
  writeFileSync(join(scratch, name), text);
  return name;
}

/** @param {string} name */
export function example(name) {
  return join(root, "examples", `${name}.uw`);
}

/**
 * The program that the variable names, or else the first of the names on PATH.
 * @param {string} variable
 * @param {string[]} names
 */
function findProgram(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return process.env[variable] ?? names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

export function chromiumOptions() {
  const executablePath = findProgram("CHROMIUM", ["chromium", "google-chrome", "chromium-browser"]);
  assert.ok(executablePath, "these tests need Chromium: put it on PATH, or name it in CHROMIUM");
  // Playwright turns the sandbox off by itself, since root cannot use it. Puppeteer has to be told.
  return { executablePath, args: ["--no-sandbox", "--disable-gpu", "--disable-quic", "--disable-lcd-text"] };
}

/** An empty FIREFOX says that there is none. */
export const firefoxPath = findProgram("FIREFOX", ["firefox-esr", "firefox"]);

export const launchBrowser = () => chromium.launch(chromiumOptions());
