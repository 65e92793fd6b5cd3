// Throwaway copies of the shop, `ark ui` serving them, and a headless Chromium.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const repository = fileURLToPath(new URL("../../..", import.meta.url));
const binary = resolve(repository, process.env.ARK ?? "target/debug/ark");
const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert(executablePath, "install chromium, or set CHROMIUM to a browser's path");

const scratch = mkdtempSync(join(tmpdir(), "ark-ui-"));
const env = { ...process.env, ARK_CACHE_DIR: join(scratch, "cache") };
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true, force: true });
});

/** A project of these files alone. */
export function project(name, files) {
  const root = join(mkdtempSync(join(scratch, "project-")), name);
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  return { root, write, ark: (...words) => spawnSync(binary, words, { cwd: root, env, encoding: "utf8" }) };
}

/** The shop, with these files added. */
export function shop(files = {}) {
  const made = project("shop", files);
  cpSync(join(repository, "vocab-examples/shop"), made.root, { recursive: true, force: false });
  return made;
}

/** Opens an address. The test fails if the page throws, breaks its policy, or asks another server. */
export async function visit(test, address) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, colorScheme: "light" });
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => /Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol !== "data:" && origin !== new URL(address).origin) faults.push(request.url());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}

/** Starts `ark ui`, and opens the address that it prints. */
export async function open(test, ...projects) {
  const words = ["ui", "--no-open", ...projects.map(({ root }) => root)];
  const server = spawn(binary, words, { env, stdio: ["ignore", "pipe", "ignore"] });
  test.after(() => server.kill());
  const [address] = await once(createInterface(server.stdout), "line");
  const page = await visit(test, address);
  await page.locator(".top").waitFor();
  return page;
}

/** Waits until the elements have just these texts, in any order. */
export async function shows(page, selector, expected) {
  const wanted = [...expected].sort();
  const agree = ([selector, wanted]) =>
    JSON.stringify([...document.querySelectorAll(selector)].map((each) => each.textContent).sort()) === wanted;
  await page.waitForFunction(agree, [selector, JSON.stringify(wanted)]).catch(async (error) => {
    assert.deepEqual((await page.locator(selector).allTextContents()).sort(), wanted);
    throw error;
  });
}
