// The package as a user gets it, outside the checkout: from a tarball and from a git URL. Each builds the addon once.
import { execFile } from "node:child_process";
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const CHECKOUT = fileURLToPath(new URL("..", import.meta.url));
const BUILD_MS = 15 * 60_000;
const RUN_MS = 2 * 60_000;
const TEXT = "naïve café 中文 😀";
const INSTALL = ["install", "--no-audit", "--no-fund", "--prefer-offline"];
/** All that the tarball's user has on their PATH: no compiler, no make, no Python. */
const RUNTIME_PROGRAMS = ["node", "npm", "sh", "Xvfb", "dbus-daemon", "dbus-send", "openbox", "mousepad"];

// `npm test` exports this checkout's own settings and programs, which a user would not have.
const FROM_NPM = /^(npm_(package|lifecycle)_|npm_config_local_prefix$|NODE_PATH$)/;
const searchPath = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"));
const userEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !FROM_NPM.test(name) && !/^GIT_/.test(name))),
  PATH: searchPath.join(delimiter),
};

let scratch;
let repository;

function attempt({ cwd, env = userEnv }, command, ...args) {
  return new Promise((resolve) => {
    execFile(command, args, { cwd, env, timeout: BUILD_MS, maxBuffer: Infinity }, (error, stdout) =>
      resolve({ error, stdout }),
    );
  });
}

async function run(place, command, ...args) {
  const { error, stdout } = await attempt(place, command, ...args);
  if (error) throw new Error(`${error.message}\n${stdout}`);
  return stdout;
}

async function commitWorkingTree(cwd) {
  const listed = await run({ cwd: CHECKOUT }, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of listed.split("\0")) {
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(cwd, file));
  }
  const settings = ["user.name=Test", "user.email=test@example.invalid", "commit.gpgSign=false"];
  await run({ cwd }, "git", "init");
  await run({ cwd }, "git", "add", ".");
  await run({ cwd }, "git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "--no-verify", "-m", "All");
}

function pathWithOnly(programs) {
  const bin = join(scratch, "bin");
  mkdirSync(bin);
  for (const program of programs) {
    const found = searchPath.map((folder) => join(folder, program)).find(existsSync);
    if (!found) throw new Error(`${program} is not installed`);
    symlinkSync(found, join(bin, program));
  }
  return bin;
}

function emptyProject(name, env) {
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ name, private: true, type: "module" }));
  return { cwd, env };
}

async function editInMousepad(project) {
  const file = join(project.cwd, "note.txt");
  copyFileSync(join(CHECKOUT, "test/fixtures/edit-in-mousepad.js"), join(project.cwd, "main.js"));
  const effect = (await run(project, "node", "main.js", file, TEXT)).trim();
  return { effect, saved: readFileSync(file, "utf8") };
}

beforeAll(async () => {
  scratch = mkdtempSync(join(tmpdir(), "secondseat-package-"));
  repository = join(scratch, "repository");
  await commitWorkingTree(repository);
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe("from npm pack, on a machine with no compiler", { timeout: RUN_MS }, () => {
  let files;
  let project;

  beforeAll(async () => {
    symlinkSync(join(CHECKOUT, "node_modules"), join(repository, "node_modules"));
    const [tarball] = JSON.parse(await run({ cwd: repository }, "npm", "pack", "--json"));
    files = tarball.files.map(({ path }) => path);
    project = emptyProject("from-tarball", { ...userEnv, PATH: pathWithOnly(RUNTIME_PROGRAMS) });
    await run(project, "npm", ...INSTALL, "--ignore-scripts", join(repository, tarball.filename));
  }, BUILD_MS);

  function typeCheck(statement) {
    const source = `
      import { Driver } from "secondseat";
      import { startDesktop } from "secondseat/desktop";
      await using desktop = await startDesktop({ windowManager: "openbox" });
      await using driver = await Driver.create({ env: desktop.env });
      ${statement}`;
    const compilerOptions = {
      strict: true,
      noEmit: true,
      target: "ES2022",
      lib: ["ES2022", "ESNext.Disposable"],
      module: "NodeNext",
      types: ["node"],
      typeRoots: [join(CHECKOUT, "node_modules/@types")],
    };
    writeFileSync(join(project.cwd, "main.ts"), source);
    writeFileSync(join(project.cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["main.ts"] }));
    return attempt({ cwd: project.cwd }, join(CHECKOUT, "node_modules/.bin/tsc"), "--pretty", "false");
  }

  test("the tarball holds the addon and the types, and no sources, tests or benchmark", () => {
    expect(files.filter((file) => file.endsWith(".node"))).toEqual([`prebuilds/linux-${process.arch}/secondseat.node`]);
    expect(files).toEqual(expect.arrayContaining(["dist/index.d.ts", "dist/desktop/index.d.ts", "LICENSE"]));
    const shipped = /^(dist\/|prebuilds\/|docs\/|package\.json$|README\.md$|LICENSE$)/;
    expect(files.filter((file) => !shipped.test(file))).toEqual([]);
  });

  test("nothing has to run when it is installed", () => {
    const read = (file) => JSON.parse(readFileSync(join(project.cwd, file), "utf8"));
    const { scripts } = read("node_modules/secondseat/package.json");
    expect(Object.keys(scripts).filter((name) => /^(pre|post)?install$/.test(name))).toEqual([]);
    expect(existsSync(join(project.cwd, "node_modules/secondseat/binding.gyp"))).toBe(false);
    const packages = Object.entries(read("package-lock.json").packages);
    expect(packages.filter(([, { hasInstallScript }]) => hasInstallScript)).toEqual([]);
  });

  test("a program types into Mousepad and saves the file", async () => {
    expect(await editInMousepad(project)).toEqual({ effect: "confirmed", saved: TEXT });
  });

  test("secondseat doctor finds no failure on a private desktop", async () => {
    const bin = join(project.cwd, "node_modules/.bin/secondseat");
    const checks = JSON.parse(await run(project, bin, "desktop", "--", bin, "doctor", "--json"));
    expect(checks).toContainEqual(expect.objectContaining({ name: expect.stringMatching(/addon/), status: "ok" }));
    expect(checks.filter(({ status }) => status === "failed")).toEqual([]);
  });

  test("a TypeScript program checks against the installed types", async () => {
    const result = await typeCheck(`
      await driver.callTool("scroll", { pid: 1, direction: "down" });
      const result = await driver.callTool("list_windows", { on_screen_only: true });
      export const titles: string[] = result.isError ? [] : result.structuredContent.windows.map((each) => each.title);`);
    expect(result).toEqual({ error: null, stdout: "" });
  });

  test("a wrong tool argument is a type error", async () => {
    const { error, stdout } = await typeCheck(`await driver.callTool("scroll", { pid: 1, direction: "sideways" });`);
    expect(error).not.toBeNull();
    expect(stdout).toMatch(/^main\.ts\(6,\d+\): error TS/);
  });
});

describe("from a git URL", { timeout: RUN_MS }, () => {
  let project;

  beforeAll(async () => {
    project = emptyProject("from-git");
    await run(project, "npm", ...INSTALL, `git+${pathToFileURL(repository)}`);
  }, BUILD_MS);

  test("a program types into Mousepad and saves the file", async () => {
    expect(await editInMousepad(project)).toEqual({ effect: "confirmed", saved: TEXT });
  });
});
