import type { Backend, BackendOptions } from "../model/backend.js";
import { DriverError } from "../model/errors.js";

export async function openBackend(options: BackendOptions): Promise<Backend> {
  if (process.platform !== "linux") {
    throw new DriverError(
      "platform_unsupported",
      `secondseat runs on Linux with X11, and this is ${process.platform}.`,
    );
  }
  const { LinuxBackend } = await import("./linux/backend.js");
  const backend = new LinuxBackend(options);
  await backend.warmUp();
  return backend;
}
