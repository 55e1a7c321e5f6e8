import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Report } from "../../frontend/src/gallery/compare/report";
import { audit, auditNarrow } from "../support/audit";
import { expect, test as withApp } from "../support/fixtures";
import { start } from "../support/process";
import { built } from "../support/programs";

const test = withApp.extend({ baseURL: "" });

const STORIES = "frontend/src/ui/Sample.stories.tsx";
const OUT = "the result";

const stories = (...more: string[]) => `
  import { Button } from "./Button";
  export default { title: "Sample" };
  export const Primary = { render: () => <Button variant="primary">Connect</Button> };
  export const Secondary = { render: () => <Button>Cancel</Button> };
  export const Tall = {
    render: () => (
      <div style={{ height: "100dvh", overflowY: "auto" }}>
        <div style={{ height: 2000 }} />
        <Button variant="primary">At the very bottom</Button>
      </div>
    ),
  };
  ${more.join("\n")}`;
const blank = (name: string, height: number) =>
  `export const ${name} = { render: () => <div style={{ height: ${height} }} /> };`;
const failing = `export const Fresh = { render: () => <p>New</p>, play: () => { throw new Error("No such button"); } };`;

/** A repository of its own, with the working tree's gallery and a few stories in place of the real ones. */
function copyRepository(root: string) {
  const at = (file: string) => path.join(root, file);
  const left = /[/\\](node_modules|dist|test-results)$|\.stories\.tsx$/;
  for (const part of ["Makefile", ".gitignore", "frontend", "e2e"]) {
    cpSync(built(part), at(part), { recursive: true, filter: (file) => !left.test(file) });
  }
  writeFileSync(at(STORIES), stories(blank("Growing", 1000), blank("Old", 10)));
  const env = { PATH: process.env.PATH, HOME: path.dirname(root), CHROMIUM: process.env.CHROMIUM };
  const git = (...args: string[]) => execFileSync("git", args, { cwd: root, env, encoding: "utf8" });
  git("init", "--quiet", "--initial-branch=main");
  git("add", "--all");
  git("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "--message=Start");

  // The packages are shared with the real repository, so make must not install them again.
  const packages = ["frontend/node_modules", "e2e/node_modules"];
  for (const folder of packages) symlinkSync(built(folder), at(folder));
  const installed = packages.map((folder) => `--assume-old=${folder}/.installed`);
  return {
    at,
    state: () => git("status", "--porcelain") + git("worktree", "list") + git("ls-files", "--stage"),
    fixtures: (...variables: string[]) => {
      const args = [...installed, "fixtures", `OUT=../${OUT}`, ...variables];
      const { status, stdout, stderr } = spawnSync("make", args, { cwd: root, env, encoding: "utf8" });
      return { failed: status !== 0, said: stdout + stderr };
    },
  };
}

test("a one-line colour change is caught, and reviewed from the keyboard", async ({ home, page }) => {
  test.slow(); // It builds the gallery four times.
  const repository = copyRepository(path.join(home, "a copy"));
  const out = path.join(home, OUT);
  const read = (file: string) => JSON.parse(readFileSync(path.join(out, file), "utf8"));

  await test.step("a missing or bad ref, and a folder in use, are refused", () => {
    expect(repository.fixtures()).toEqual({ failed: true, said: expect.stringContaining("BASE=<git ref>") });
    expect(repository.fixtures("BASE=no such").said).toContain('"no such", which names no commit');
    expect(repository.fixtures("BASE=HEAD", "OUT=frontend").said).toContain("frontend holds other files");
    expect(existsSync(out)).toBe(false);
  });

  await test.step("an unchanged tree shows no difference", () => {
    const said = expect.stringContaining("No differences: 0 added, 0 removed, 0 changed, 2 unchanged.");
    expect(repository.fixtures("BASE=HEAD", "ONLY=primary,tall")).toEqual({ failed: false, said });
    expect(readdirSync(path.join(out, "images"))).toEqual([]);
  });

  await test.step("the least change of the light accent colour is caught, wherever it shows", () => {
    const styles = repository.at("frontend/src/styles.css");
    const nudge = (digit: string) => (Number.parseInt(digit, 16) ^ 1).toString(16);
    writeFileSync(styles, readFileSync(styles, "utf8").replace(/(?<=--accent: light-dark\(#\w{5})\w/, nudge));
    writeFileSync(repository.at(STORIES), stories(blank("Growing", 1001), failing));
    const before = repository.state();

    const { failed, said } = repository.fixtures("BASE=HEAD");
    expect(said).toContain("Added (1)\n  sample--fresh\n");
    expect(said).toContain("Removed (1)\n  sample--old\n");
    expect(said).toContain("Changed (3)\n  sample--growing\n  sample--primary\n  sample--tall\n");
    expect(said).toMatch(/Failed to play \(1\)\n {2}sample--fresh, in the working tree: .*No such button/);
    expect(said).toContain(`gallery --compare '../${OUT}'`);
    expect(failed, "a story fails to play").toBe(true);
    expect(repository.state()).toBe(before);

    const tall = (read("report.json") as Report).changes.find(({ id }) => id === "sample--tall");
    expect(tall?.light.difference?.top).toBeGreaterThanOrEqual(2000);
    expect(tall?.dark.difference).toBeUndefined();
  });

  const serve = () => start(built("build/bin/paperclip-server"), ["gallery", "--compare", out], { HOME: home });
  const heading = page.getByRole("heading", { level: 2 });
  const progress = page.getByRole("navigation").getByRole("status");
  const note = page.getByRole("textbox", { name: "Note" });
  let server = serve();
  try {
    await page.emulateMedia({ colorScheme: "dark" });
    await page.goto(await server.printed(/http:\S+(?=\n)/));
    await expect(page.getByText("This story fails to play in the working tree")).toBeVisible();
    await page.keyboard.press("k");
    await page.keyboard.press("k");
    await expect(heading).toHaveText("Sample / Primary");
    await expect(page.getByRole("radio", { name: "Light" }), "only light differs").toBeChecked();
    await expect(page.getByRole("img", { name: "Before" })).not.toHaveJSProperty("naturalWidth", 0);
    await audit(page, "side by side");

    await page.keyboard.press("2");
    await page.keyboard.press("ArrowRight");
    await expect(page.getByRole("slider")).toHaveAttribute("aria-valuenow", "55");
    await auditNarrow(page, "slider");
    await page.keyboard.press("3");
    await expect(page.getByRole("img", { name: "The pixels that differ" })).toBeVisible();
    await page.keyboard.press("t");
    await expect(page.getByText("The same in dark")).toBeVisible();

    await page.keyboard.press("r");
    await page.keyboard.type("Keep the blue, ");
    const input = await page.context().newCDPSession(page);
    await input.send("Input.imeSetComposition", { text: "あお", selectionStart: 2, selectionEnd: 2 });
    await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
    await input.send("Input.insertText", { text: "青" });
    await expect(note).toHaveValue("Keep the blue, 青");
    await page.keyboard.press("Enter");
    await expect(heading).toHaveText("Sample / Tall");
    await page.keyboard.press("a");
    await expect(progress).toHaveText("3 to review 1 accepted, 1 rejected");
    expect(read("verdicts.json")).toEqual({
      "sample--primary": { decision: "rejected", note: "Keep the blue, 青", fingerprint: expect.any(String) },
      "sample--tall": { decision: "accepted", note: "", fingerprint: expect.any(String) },
    });

    await server.stop();
    server = serve();
    await page.goto(await server.printed(/http:\S+(?=\n)/));
    await expect(progress).toHaveText("3 to review 1 accepted, 1 rejected");
    await page.keyboard.press("k");
    await page.keyboard.press("u");
    await expect(progress).toHaveText("4 to review 0 accepted, 1 rejected");
    await page.keyboard.press("k");
    await expect(note).toHaveValue("Keep the blue, 青");
  } finally {
    await server.stop();
  }
});

test("a page of the app's gallery can load the gallery's files, and cannot reach the API", async ({ app, context }) => {
  // A page of its own, since the refusal is a console error.
  const page = await context.newPage();
  await page.goto(`${app.url}/gallery`);
  const outcome = (address: string) => page.evaluate((to) => fetch(to).then(({ status }) => status, String), address);
  expect(await outcome("/gallery/index.json")).toBe(200);
  expect(await outcome("/api/health")).toContain("Failed to fetch");
  expect(await outcome("/gallery/../api/health")).toContain("Failed to fetch");
});
