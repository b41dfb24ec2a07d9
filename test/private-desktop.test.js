import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { startDesktop } from "../src/desktop/index.ts";
import { missingPrograms } from "../src/desktop/programs.ts";
import { runOnDesktop } from "../src/desktop/run.ts";
import { until } from "./support/x-connection.js";

const dist = (name) => JSON.stringify(new URL(`../dist/desktop/${name}.js`, import.meta.url).href);
const lines = (stream) => createInterface({ input: stream })[Symbol.asyncIterator]();

afterEach(() => vi.unstubAllEnvs());

function scratch() {
  const directory = mkdtempSync(join(tmpdir(), "t-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

async function start(options) {
  const desktop = await startDesktop(options);
  onTestFinished(() => desktop.close());
  return desktop;
}

async function run(desktop, [command, ...args], options) {
  const child = desktop.spawn(command, args, options);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { stdout, stderr, code };
}

function node(source, env) {
  const options = { env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "inherit"] };
  const child = spawn(process.execPath, ["--input-type=module", "-e", source], options);
  onTestFinished(() => child.kill("SIGKILL"));
  return child;
}

function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

const isRunning = (pid) => /^State:\s+[^ZX\s]/m.test(readProc(pid, "status"));

/** The pids of everything that was started with the desktop's runtime directory. */
function processesOn(env) {
  const pids = readdirSync("/proc").map(Number).filter(Boolean);
  return pids.filter((pid) => readProc(pid, "environ").includes(`XDG_RUNTIME_DIR=${env.XDG_RUNTIME_DIR}\0`));
}

const filesOf = (env) => [dirname(env.XDG_RUNTIME_DIR), `/tmp/.X11-unix/X${env.DISPLAY.slice(1)}`];

/** Leaves two orphans and prints their pids: one in a session of its own, and one with no environment. */
const LEAVE_ORPHANS = `
  setsid sh -c 'echo $$; exec sleep 600' &
  env -i sh -c 'echo $$; exec sleep 600' &`;

describe("a running desktop", () => {
  const OUTER = {
    WAYLAND_DISPLAY: "wayland-0",
    AT_SPI_BUS_ADDRESS: "unix:path=/nonexistent",
    NO_AT_BRIDGE: "1",
    GTK_A11Y: "none",
    SESSION_MANAGER: "local/nonexistent",
    GTK_IM_MODULE: "ibus",
    QT_IM_MODULE: "ibus",
    XMODIFIERS: "@im=ibus",
    GDK_SCALE: "2",
  };
  let desktop;

  beforeAll(async () => {
    for (const [name, value] of Object.entries({ ...OUTER, LC_ALL: "C", KEPT: "yes" })) vi.stubEnv(name, value);
    desktop = await startDesktop({ width: 900, height: 700 });
  });
  afterAll(() => desktop?.close());

  test("has the size asked for, a window manager and the accessibility bus's address", async () => {
    expect((await run(desktop, ["xwininfo", "-root"])).stdout).toContain("900x700");
    const { stdout } = await run(desktop, ["xprop", "-root"]);
    expect(stdout).toContain("_NET_SUPPORTING_WM_CHECK(WINDOW)");
    expect(stdout).toContain(`AT_SPI_BUS(STRING) = "unix:path=${desktop.env.XDG_RUNTIME_DIR}`);
  });

  test("has accessibility on and the screen reader off", async () => {
    const getAll = ["/org/a11y/bus", "org.freedesktop.DBus.Properties.GetAll", "string:org.a11y.Status"];
    const { stdout } = await run(desktop, ["dbus-send", "--print-reply=literal", "--dest=org.a11y.Bus", ...getAll]);
    expect(stdout).toMatch(/IsEnabled\s+variant\s+boolean true/);
    expect(stdout).toMatch(/ScreenReaderEnabled\s+variant\s+boolean false/);
  });

  test("turns away a client without its cookie", async () => {
    const { code, stderr } = await run(desktop, ["xprop", "-root"], { env: { XAUTHORITY: "/dev/null" } });
    expect(code).not.toBe(0);
    expect(stderr).toContain("Authorization required");
    expect(statSync(desktop.env.XAUTHORITY).mode & 0o777).toBe(0o600);
    expect(statSync(desktop.env.XDG_RUNTIME_DIR).mode & 0o777).toBe(0o700);
  });

  test("keeps the outer desktop out of its environment", () => {
    expect(Object.keys(OUTER).filter((name) => name in desktop.env)).toEqual([]);
    expect(desktop.env).toMatchObject({ DISPLAY: desktop.display, LC_ALL: "C.UTF-8", KEPT: "yes" });
  });

  test("spawns with no shell, and merges the environment", async () => {
    const { stdout } = await run(desktop, ["printenv", "DISPLAY", "EXTRA"], { env: { EXTRA: "1" } });
    expect(stdout).toBe(`${desktop.display}\n1\n`);
    expect((await run(desktop, ["echo", "$DISPLAY; true"])).stdout).toBe("$DISPLAY; true\n");
  });
});

describe("cleaning up", () => {
  test("close() ends the orphan of a program whose exit has not been heard of yet", async () => {
    const desktop = await start({ windowManager: "none" });
    const file = join(scratch(), "pid");
    const { pid } = desktop.spawn("sh", ["-c", `env -i sh -c 'echo $$ > ${file}; exec sleep 600' &`], {
      stdio: "ignore",
    });
    // Without yielding, so that the exit event is still to come.
    const orphan = () => (existsSync(file) ? Number(readFileSync(file, "utf8")) : 0);
    for (const end = performance.now() + 10_000; (isRunning(pid) || !orphan()) && performance.now() < end; );
    expect([isRunning(pid), isRunning(orphan())]).toEqual([false, true]);
    await desktop.close();
    expect(isRunning(orphan())).toBe(false);
  });

  test.each(["openbox", "xfwm4", "none"])(
    "close() leaves nothing of %s, in the home directory either",
    async (name) => {
      const home = scratch();
      vi.stubEnv("HOME", home);
      const desktop = await start({ windowManager: name });
      const output = lines(desktop.spawn("sh", ["-c", LEAVE_ORPHANS]).stdout);
      const orphans = [Number((await output.next()).value), Number((await output.next()).value)];
      const pids = [...processesOn(desktop.env), ...orphans];
      expect(pids.map((pid) => readProc(pid, "comm").trim())).toContain("at-spi2-registr");
      expect(orphans.filter(isRunning)).toHaveLength(2);

      await Promise.all([desktop.close(), desktop[Symbol.asyncDispose]()]);
      expect(pids.filter(isRunning)).toEqual([]);
      expect(filesOf(desktop.env).filter(existsSync)).toEqual([]);
      expect(readdirSync(home)).toEqual([]);
      expect(() => desktop.spawn("true")).toThrow(expect.objectContaining({ code: "desktop_unavailable" }));
    },
  );

  test("close() kills a program that ignores SIGTERM, and spares everything else", async () => {
    const [desktop, other] = await Promise.all([start({ windowManager: "none" }), start({ windowManager: "none" })]);
    const bystander = spawn("sleep", ["600"]);
    onTestFinished(() => bystander.kill());
    const stubborn = desktop.spawn("sh", ["-c", "trap '' TERM; echo ready; exec sleep 600"]);
    await once(stubborn.stdout, "data");
    const spared = [bystander.pid, ...processesOn(other.env)];

    await desktop.close();
    expect(stubborn.signalCode).toBe("SIGKILL");
    expect(spared.filter(isRunning)).toEqual(spared);
    expect(await run(other, ["xprop", "-root"])).toMatchObject({ code: 0 });
  });

  test("close() removes the socket of an X server that was killed", async () => {
    const desktop = await start({ windowManager: "none" });
    const server = processesOn(desktop.env).find((pid) => readProc(pid, "comm") === "Xvfb\n");
    process.kill(server, "SIGKILL");
    await desktop.close();
    expect(filesOf(desktop.env).filter(existsSync)).toEqual([]);
  });

  test.each([
    ["runs out of work", (owner) => owner.stdin.end()],
    ["is killed", (owner) => owner.kill("SIGKILL")],
  ])("nothing is left when the owner %s", async (_, end) => {
    const owner = node(`
      import { startDesktop } from ${dist("index")};
      const desktop = await startDesktop();
      console.log(JSON.stringify(desktop.env));
      desktop.spawn("sh", ["-c", ${JSON.stringify(LEAVE_ORPHANS)}], { stdio: ["ignore", "inherit", "inherit"] })
        .on("exit", () => console.log(0));
      process.stdin.resume();`);
    const output = lines(owner.stdout);
    const next = async () => JSON.parse((await output.next()).value);
    const env = await next();
    const orphans = [await next(), await next(), await next()].filter(Boolean);
    const pids = [...processesOn(env), ...orphans];
    expect(orphans.filter(isRunning)).toHaveLength(2);

    end(owner);
    await until("the desktop's files to go", () => !filesOf(env).some(existsSync));
    expect(pids.filter(isRunning)).toEqual([]);
  });
});

describe("failing to start", () => {
  /** Puts a script ahead of the real openbox, and returns the directory that the desktop's files will go in. */
  function replaceOpenbox(script) {
    const [programs, files] = [scratch(), scratch()];
    writeFileSync(join(programs, "openbox"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    vi.stubEnv("PATH", `${programs}:${process.env.PATH}`);
    vi.stubEnv("TMPDIR", files);
    return files;
  }

  test.each([{ width: 0 }, { height: 1.5 }, { width: "800" }, { windowManager: "twm" }])("rejects %j", async (bad) => {
    const message = expect.stringContaining(Object.keys(bad)[0]);
    await expect(startDesktop(bad)).rejects.toMatchObject({ code: "invalid_arguments", message });
  });

  test("names the packages to install", async () => {
    expect(missingPrograms()).toEqual([]);
    vi.stubEnv("PATH", scratch());
    expect(missingPrograms()).toContainEqual({ program: "Xvfb", debianPackage: "xvfb" });
    const message = expect.stringContaining("apt-get install xvfb dbus openbox");
    await expect(startDesktop()).rejects.toMatchObject({ code: "not_installed", message });
  });

  test("says what a server printed as it died", async () => {
    const files = replaceOpenbox("echo no theme >&2; exit 3");
    const message = expect.stringContaining("openbox exited with 3.\nno theme");
    await expect(startDesktop()).rejects.toMatchObject({ code: "desktop_unavailable", message });
    expect(readdirSync(files)).toEqual([]);
  });

  test("gives up at the deadline", async () => {
    const files = replaceOpenbox("exec sleep 600");
    await expect(startDesktop({ timeoutMs: 500 })).rejects.toThrow("was not ready in 500 ms");
    expect(readdirSync(files)).toEqual([]);
  });

  test("stops when aborted", async () => {
    const files = replaceOpenbox("exec sleep 600");
    const controller = new AbortController();
    const starting = startDesktop({ signal: controller.signal });
    controller.abort();
    await expect(starting).rejects.toBe(controller.signal.reason);
    expect(readdirSync(files)).toEqual([]);
  });
});

describe("runOnDesktop", () => {
  const runner = (script, env) =>
    node(
      `import { runOnDesktop } from ${dist("run")};
       process.exitCode = await runOnDesktop("sh", ["-c", ${JSON.stringify(script)}], { windowManager: "none" });`,
      env,
    );

  test("shares its streams, returns the exit code and closes the desktop", async () => {
    const files = scratch();
    const child = runner("xprop -root AT_SPI_BUS && exit 7", { TMPDIR: files });
    const [output, [code]] = await Promise.all([text(child.stdout), once(child, "exit")]);
    expect(output).toContain("unix:path=");
    expect(code).toBe(7);
    expect(readdirSync(files)).toEqual([]);
  });

  test.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ])("forwards %s and returns %i", async (signal, status) => {
    const child = runner("echo ready; exec sleep 600");
    await once(child.stdout, "data");
    child.kill(signal);
    expect(await once(child, "exit")).toEqual([status, null]);
  });

  test("reports a command that does not exist", async () => {
    const running = runOnDesktop("no-such-program", [], { windowManager: "none" });
    await expect(running).rejects.toMatchObject({ code: "not_installed" });
  });
});
