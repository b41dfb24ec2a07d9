// Shows the page fixture in a Chromium app window, and carries its records and commands over a loopback server.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { Channel, fixturePath } from "./channel.js";

const FILES = { "/page.html": "text/html", "/page.js": "text/javascript", "/page-protocol.js": "text/javascript" };

export const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--password-store=basic",
  // The browser can reach the loopback server and nothing else.
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  // No bar that warns about flags.
  "--test-type",
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];

const PREFERENCES = {
  browser: { custom_chrome_frame: false },
  credentials_enable_service: false,
  translate: { enabled: false },
};

/** The desktop removes it with the rest of its files. */
function freshProfile(desktop) {
  const profile = mkdtempSync(join(desktop.env.TMPDIR, "chromium-"));
  mkdirSync(join(profile, "Default"));
  writeFileSync(join(profile, "Default", "Preferences"), JSON.stringify(PREFERENCES));
  return profile;
}

export async function startChromium(desktop, { title, controls, saveTo }) {
  const batches = new Map();
  let nextBatch = 0;
  let commands;

  // The page's last batch goes out as it closes, and may overtake the one before.
  function accept({ number, records }) {
    batches.set(number, records);
    for (; batches.has(nextBatch); batches.delete(nextBatch++)) {
      for (const record of batches.get(nextBatch)) {
        if (record.type !== "save") channel.receive(record);
        else if (saveTo) writeFileSync(saveTo, JSON.stringify(record.values));
      }
    }
  }

  const server = createServer(async (request, response) => {
    const [path] = request.url.split("?");
    if (path === "/commands") {
      commands = response.writeHead(200, { "content-type": "text/event-stream" });
      commands.flushHeaders();
    } else if (path === "/records") {
      await json(request).then(accept, () => {}); // The browser may be killed in the middle of a batch.
      response.writeHead(204).end();
    } else if (path in FILES) {
      response.writeHead(200, { "content-type": FILES[path] }).end(readFileSync(fixturePath(path.slice(1))));
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");

  const query = new URLSearchParams({ options: JSON.stringify({ title, controls }) });
  const profile = freshProfile(desktop);
  const args = [
    ...FLAGS,
    `--user-data-dir=${profile}`,
    `--window-size=${controls ? "1260,720" : "620,560"}`,
    `--app=http://127.0.0.1:${server.address().port}/page.html?${query}`,
  ];
  const child = desktop.spawn("chromium", args, { env: { HOME: profile }, stdio: ["ignore", "ignore", "pipe"] });
  child.once("close", () => server.close().closeAllConnections());
  const channel = new Channel(title, child, (line) => commands.write(`data: ${line}\n\n`));
  return channel;
}

/** Ubuntu has it only as a snap, so tests that need it may have to be skipped. */
export function hasChromium() {
  return spawnSync("sh", ["-c", "command -v chromium"]).status === 0;
}
