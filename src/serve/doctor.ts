import { parseArgs } from "node:util";
import { installCommand, missingPrograms } from "../desktop/programs.js";
import { type Check, Driver } from "../index.js";
import { DriverError } from "../model/errors.js";

async function checkDriver(): Promise<Check[]> {
  try {
    await using driver = await Driver.create();
    return await driver.doctor();
  } catch (error) {
    return [{ name: "driver", status: "failed", detail: DriverError.from(error).message }];
  }
}

function checkPrivateDesktop(): Check {
  const name = "private desktop";
  const missing = missingPrograms();
  if (missing.length === 0) return { name, status: "ok", detail: "`secondseat desktop -- COMMAND` can start one." };
  return {
    name,
    status: "degraded",
    detail: `It needs ${missing.map(({ program }) => program).join(", ")}.`,
    remedy: installCommand(missing),
  };
}

function format({ name, status, detail, remedy }: Check): string {
  return `[${status.padEnd(8)}] ${name}: ${detail}${remedy ? `\n${" ".repeat(11)}Remedy: ${remedy}` : ""}`;
}

export async function doctor(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { json: { type: "boolean" } } });
  const checks = [...(await checkDriver()), checkPrivateDesktop()];
  console.log(values.json ? JSON.stringify(checks, null, 2) : checks.map(format).join("\n"));
  return checks.some(({ status }) => status === "failed") ? 1 : 0;
}
