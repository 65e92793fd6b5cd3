// The page as people use it, in a real browser, against the real binary.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { open, project, shop, shows, visit } from "./support.js";

const BOXES = ".node > text";
const LEAK = {
  "src/domain/leak.ts": 'import { audit } from "../app/audit";\n\nexport const leak = () => audit("a", "b");\n',
};

const box = (page, id) => page.locator(`.node[aria-label="${id}"]`);
const go = (page, route) => page.evaluate((hash) => location.assign(hash), `#/${route}`);
const query = (page, text) => go(page, `query?q=${encodeURIComponent(text)}`);

/** Clicks with the mouse, on the middle of the line. */
async function clickEdge(page, title) {
  const line = page.locator(".edge", { hasText: title }).locator(".line");
  const { x, y } = await line.evaluate((path) => {
    const { x, y } = path.getPointAtLength(path.getTotalLength() / 2).matrixTransform(path.getScreenCTM());
    return { x, y };
  });
  await page.mouse.click(x, y);
}

test("each project has a card, and a page of its own", async (t) => {
  const page = await open(t, shop(), project("tiny", { "a.ts": "export const a = 1;\n", "b.ts": 'import "./a";\n' }));
  await shows(page, ".project h2", ["shop", "tiny"]);
  const [first, second] = await page.locator(".project").all();
  await first.getByText("Check passes").waitFor();
  await second.getByText("No vocabulary").waitFor();
  assert.deepEqual(await second.locator(".sizes strong").allTextContents(), ["2", "2", "1"]);
  await second.getByRole("link", { name: "Map" }).click();
  await shows(page, BOXES, ["a.ts", "b.ts"]);
  await page.getByLabel("Project").selectOption("shop");
  await box(page, "src/domain/").waitFor();
});

test("the map goes down to files, marks a cycle, and lists the lines of an edge", async (t) => {
  const page = await open(t, shop());
  await shows(page, BOXES, ["app", "domain", "infra", "main.tsx", "ui"]);
  assert.doesNotMatch(page.url(), /token/);
  await box(page, "src/domain/").dblclick();
  await shows(page, BOXES, ["discount.ts", "index.ts", "money.ts", "order.ts", "ports.ts"]);
  const edge = "src/domain/order.ts → src/domain/discount.ts";
  await shows(page, ".edge.cycle title", [edge, "src/domain/discount.ts → src/domain/order.ts"]);
  await clickEdge(page, edge);
  await shows(page, ".edge-lines .number", ["1", "27"]);
  await page.locator(".edge-lines .line").last().click();
  await shows(page, ".code .current", ["    return this.subtotal().times(1 - discountFor(this));"]);
  await page.getByRole("link", { name: "Open as a query" }).click();
  await page.locator("td .place", { hasText: "src/domain/order.ts:27" }).waitFor();
});

test("a hairball is shown as a matrix", async (t) => {
  const names = (letter) => Array.from({ length: 15 }, (_, index) => `${letter}${index}`);
  const imports = names("b")
    .map((name) => `import "./${name}";\n`)
    .join("");
  const files = [
    ...names("a").map((name) => [`${name}.ts`, imports]),
    ...names("b").map((name) => [`${name}.ts`, "export {};\n"]),
  ];
  const page = await open(t, project("dense", Object.fromEntries(files)));
  await page.getByLabel("a3.ts → b7.ts: 1 edge").click();
  await shows(page, ".edge-lines .quote", ['import "./b7";']);
  assert.equal(await page.locator(".matrix button.cell").count(), 225);
});

test("a saved file changes the map, the concepts and an answer", async (t) => {
  const files = shop();
  const page = await open(t, files);
  await page.getByRole("button", { name: "Concepts" }).click();
  await shows(page, BOXES, ["app", "domain", "infra", "ports", "repositories", "ui"]);
  await shows(page, ".edge.violation title", []);
  files.write(...Object.entries(LEAK)[0]);
  await shows(page, ".edge.violation title", ["domain → app"]);

  await go(page, "concepts?concept=repositories");
  await shows(page, ".member button", ["MemoryOrderRepository", "SqlOrderRepository"]);
  files.write(
    "src/infra/extra.ts",
    'import { SqlOrderRepository } from "./sql-order-repository";\nclass Extra extends SqlOrderRepository {}\n',
  );
  await shows(page, ".change .badge", ["added"]);
  await go(page, "concepts?concept=domain");
  await shows(page, ".breach strong", ["layering"]);

  await query(page, "@extra");
  await page.locator(".editor .mistake").waitFor();
  files.write(".ark/vocab.yaml", "concepts:\n  extra: { locators: [src/infra/extra.ts] }\n");
  await shows(page, "td .thing", ["src/infra/extra.ts"]);
  await shows(page, ".editor .mistake", []);
});

test("a slow answer arrives though files keep changing", async (t) => {
  const files = shop();
  const page = await open(t, files);
  await page.route("**/api", async (route) => {
    if (route.request().postDataJSON().ask === "query") await setTimeout(2500);
    await route.continue().catch(() => {});
  });
  const writer = setInterval(() => files.write("busy.ts", `// ${Math.random()}\n`), 200);
  t.after(() => clearInterval(writer));
  await query(page, "src/main.tsx");
  await shows(page, "td .thing", ["src/main.tsx"]);
});

test("a query is completed, corrected, proved, drawn and kept in the address", async (t) => {
  const page = await open(t, shop());
  await page.keyboard.press("/");
  await page.locator("textarea:focus").pressSequentially("caller");
  await shows(page, "[role=option] .name", ["callers"]);
  await page.keyboard.press("Tab");
  await page.keyboard.type("Order.tot");
  await shows(page, "[role=option] .name", ["Order.total"]);
  await page.keyboard.press("Enter");
  assert.equal(await page.getByLabel("Query").inputValue(), "callers(Order.total)");
  await page.locator("tr", { hasText: "CheckoutService.checkout" }).click();
  await page.getByText("How was this name resolved?").first().click();
  await page.locator(".why .quote", { hasText: "export class Order" }).first().waitFor();

  await page.reload();
  await shows(page, ".code .current", ["  async checkout(order: Order): Promise<void> {"]);
  await page.getByRole("button", { name: "Graph" }).click();
  await page.locator(".edge", { hasText: "CheckoutService.checkout → Order.total" }).waitFor();

  await page.getByLabel("Query").fill("// é😀\ncalers(audit)");
  await shows(page, ".layers mark", ["calers"]);
  assert.match(await page.locator(".editor .mistake").textContent(), /did you mean callers/);
});

test("each example runs", async (t) => {
  const files = shop();
  spawnSync("git", ["init", "--quiet"], { cwd: files.root });
  const page = await open(t, files);
  await go(page, "query");
  for (let example = 0; example < 6; example++) {
    await page.locator(".examples a").nth(example).click();
    await page.locator(".results :is(table, .empty), .mistake").waitFor();
    await shows(page, ".mistake", []);
    await page.goBack();
  }
});

test("the keyboard alone goes through the map and switches the theme", async (t) => {
  const page = await open(t, shop());
  await box(page, "src/main.tsx").waitFor();
  while (!(await page.locator(".node:focus").count())) await page.keyboard.press("Tab");
  for (let step = 0; step < 4; step++) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await shows(page, ".inspector h2", ["src/domain/"]);
  await page.keyboard.press("Shift+Enter");
  await page.locator('.node[aria-label^="src/domain/"][aria-label$=".ts"]:focus').waitFor();
  await page.keyboard.press("Backspace");
  await box(page, "src/main.tsx").waitFor();
  await page.keyboard.press("4");
  await page.getByText("Check passes").waitFor();

  const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  const light = await background();
  await page.keyboard.press("t");
  await page.reload();
  await page.locator(".top").waitFor();
  assert.notEqual(await background(), light);
});

test("source stays text, and its secrets are masked", async (t) => {
  const [markup, secret] = ["<img src=x onerror=alert(1)>", "hunter2hunter2hunter2"];
  const source = `/** ${markup} */\nexport function login() {\n  connect({ password: "${secret}" });\n}\n`;
  const page = await open(t, project("odd", { [`${markup}.ts`]: source }));
  await shows(page, BOXES, [`${markup}.ts`]);
  await query(page, "?- doc(Symbol, Text).");
  await page.locator("tr", { hasText: markup }).click();
  await page.locator(".code", { hasText: "MASKED" }).waitFor();
  assert.equal(await page.locator("main img").count(), 0);
  assert.doesNotMatch(await page.content(), new RegExp(secret));
});

test("without the token, the page says how to get in", async (t) => {
  const page = await open(t, shop());
  const stranger = await visit(t, page.url());
  await shows(stranger, ".mistake strong", ["This page has no valid token"]);
});

test("the report of a check works as one file, with no server", async (t) => {
  const vocabulary =
    'rules:\n  inward:\n    forbid: { from: src/domain/, to: src/app/ }\n    because: "</script><b>so</b>"\n';
  const files = shop({ ...LEAK, ".ark/vocab.yaml": vocabulary });
  const { status, stdout } = files.ark("check", "--format", "html");
  assert.equal(status, 1);
  files.write("report.html", stdout);
  const page = await visit(t, pathToFileURL(join(files.root, "report.html")).href);
  await shows(page, ".edge.violation title", ["src/domain/ → src/app/"]);
  await shows(page, ".card .breach .place", ["src/domain/leak.ts:1"]);
  await page.getByText("</script><b>so</b>").waitFor();
  await box(page, "src/domain/").dblclick();
  await box(page, "src/domain/leak.ts").waitFor();
});
