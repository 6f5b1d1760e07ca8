import assert from "node:assert/strict";
import { test } from "node:test";
import { modelFile, withPage } from "./browser.js";

/** @import { Page } from "playwright-core" */

const INKALA = ["sudoku.ron", "data/inkala.ron"];

/** @type {(page: Page, selector: string) => Promise<string>} */
const text = async (page, selector) => (await page.locator(selector).allTextContents()).join(" ");
/** @type {(page: Page, selector: string) => Promise<number>} */
const count = (page, selector) => page.locator(selector).count();
/** @type {(page: Page) => Promise<number>} */
const step = async (page) => Number(await page.inputValue("#slider"));

test("a step lights its constraint, its cause and what it removes", () =>
  withPage(["trace", ...INKALA], async (page) => {
    assert.equal(await count(page, ".candidates .kept"), 729);
    assert.equal(await count(page, "td.top.left"), 9);
    // The 21 givens come first.
    for (let presses = 0; presses < 22; presses++) await page.keyboard.press("ArrowRight");
    const [, row, column, digit] =
      /: sudoku\[(\d),(\d)\] is (\d), so /.exec(await text(page, "#sentence")) ?? [];
    assert.equal(
      await page.getAttribute("#domains .cause", "title"),
      `sudoku[${row},${column}]: ${digit}`,
    );
    assert.deepEqual(
      new Set((await text(page, "#domains span.removed")).split(" ")),
      new Set([digit]),
    );
    assert.equal(await count(page, "#domains .scope"), 9);
    assert.match(
      await text(page, "#source .lit"),
      new RegExp(`"${(await text(page, "#actor")).split(" ")[0]} `),
    );
  }));

test("the keyboard reaches everything, and going back restores the domains", () =>
  withPage(["trace", ...INKALA, "--strength", "domain"], async (page) => {
    await page.keyboard.press("n");
    assert.equal(await text(page, "#kind"), "decision");
    const [first, drawn] = [await step(page), await page.innerHTML("#domains")];
    await page.keyboard.press("f");
    assert.equal(await text(page, "#kind"), "failure");
    await page.keyboard.press("s");
    assert.match(await text(page, "#domains .value"), /^8 1 2 7 5 3 6 4 9 9 4 3 /);
    assert.equal(await count(page, "#domains .value"), 81);
    for (const key of ["g", "1", "Enter"]) await page.keyboard.press(key);
    assert.deepEqual([await step(page), await page.innerHTML("#domains")], [first, drawn]);
    await page.keyboard.press("u");
    assert.equal(await step(page), 0);

    await page.keyboard.press(" ");
    await page.waitForFunction(() => document.getElementById("kind")?.textContent === "pruning");
    await page.keyboard.press("End");
    assert.deepEqual([await text(page, "#play"), await text(page, "#words")], ["Play", "Solved."]);

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.keyboard.press("t");
    assert.notEqual(await background(), light);
  }));

test("a backtrack shows the domains as they were before the decision, and the tree can be clicked", () =>
  withPage(["trace", "queens.ron", "-D", "n=4", "--strength", "value"], async (page) => {
    await page.keyboard.press("f");
    await page.keyboard.press("f");
    assert.ok((await count(page, "#domains .kept")) < 16);
    await page.keyboard.press("ArrowRight");
    assert.equal(await text(page, "#words"), "go back to level 0");
    assert.equal(await count(page, "#domains .kept"), 16);

    const tree = await page.locator("#tree").boundingBox();
    assert.ok(tree);
    const reached = new Set();
    for (let x = 0.2; x < 0.8; x += 0.04) {
      await page.mouse.click(tree.x + x * tree.width, tree.y + tree.height / 2);
      reached.add(await page.inputValue("#node"));
    }
    assert.ok(reached.size > 1);
  }));

test("a trace of 100,000 events says that it was cut short, and can be gone through", () =>
  withPage(["trace", "queens.ron", "-D", "n=12", "--all"], async (page) => {
    assert.match(await text(page, "#summary"), /Cut short at the cap of 100,000 events/);
    for (const key of ["End", "w", "Shift+S"]) await page.keyboard.press(key);
    assert.equal(await text(page, "#kind"), "solution");
    assert.equal(await count(page, "#domains .kept"), 12);
    // What keeps it smooth: the page holds one step, however many there are.
    assert.ok((await count(page, "*")) < 1000);
  }));

test("names from the model stay text", async () => {
  const name = "</script><img src=x><!-- {{data}} $& &amp;";
  const model = modelFile(`// ${name}
    Model(title: "${name}", params: {"Job": Names}, data: {"Job": ["${name}", "<b>"]},
      vars: {"start": Ints("Job", "0..1"), "next": Ints("Job, Job", "Job")},
      constraints: [Named("{'${name}'}", Disjunctive(start: "start", duration: "1, 1")),
        AllDifferent("next[1, ..]")])`);
  for (const command of ["trace", "solve"]) {
    await withPage([command, model], async (page) => {
      assert.deepEqual([await page.title(), await text(page, "h1")], [name, name]);
      for (const key of ["n", "ArrowRight"]) await page.keyboard.press(key);
      assert.ok((await text(page, command === "trace" ? "#actor" : ".gantt")).includes(name));
      assert.deepEqual([await count(page, "img"), await count(page, "script")], [0, 2]);
    });
  }
});

test("a solution is drawn as its constraints suggest", async () => {
  const packing = modelFile(`Model(vars: {"x": Ints("1..3", "0..2"), "y": Ints("1..3", "0..1")},
    constraints: [NoOverlap2d(x: "x", y: "y", width: "2, 1, 1", height: "2, 1, 2")])`);
  const towns = ["salesperson.ron", "data/towns_8.ron", "-D", "distance=@data/towns_8.csv"];
  /** @type {[string[], Record<string, number>][]} */
  const cases = [
    [INKALA, { "td .entry": 81, "td.top.left": 9, svg: 0 }],
    [
      ["job_shop.ron", "data/shop_4x4.json"],
      { ".gantt .box": 16, ".progress .line": 1, ".progress .bound": 1 },
    ],
    [["project_schedule.ron", "data/house.ron"], { ".gantt": 1, ".progress": 1 }],
    [towns, { ".tour .stop": 8, ".tour .arrow": 8 }],
    [[packing], { ".packing .box": 3 }],
  ];
  for (const [args, expected] of cases) {
    await withPage(["solve", ...args], async (page) => {
      for (const [selector, wanted] of Object.entries(expected)) {
        assert.equal(await count(page, selector), wanted, `${args[0]}: ${selector}`);
      }
    });
  }
});
