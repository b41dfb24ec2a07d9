// Writes the parts of the docs that the code already knows. With --check it only says whether they are current.
import { readFileSync, writeFileSync } from "node:fs";
import { Driver } from "../dist/index.js";
import { ERROR_CODES } from "../dist/model/errors.js";
import { ROUTE_TABLE } from "../dist/routing/table.js";
import { addressArgs } from "../dist/tools/addressing.js";

const code = (text) => `\`${text}\``;
const row = (cells) => `| ${cells.map((cell) => String(cell).replaceAll("|", "\\|")).join(" | ")} |`;
const table = (headings, rows) => [headings, headings.map(() => "---"), ...rows].map(row).join("\n");

function typeOf(schema) {
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(", ");
  if (schema.type === "array") return `array of ${typeOf(schema.items)}`;
  const bounded = schema.type === "integer" && schema.maximum < Number.MAX_SAFE_INTEGER;
  return bounded ? `${schema.minimum} to ${schema.maximum}` : [schema.type].flat().join(", ");
}

function argumentTable({ properties, required = [] }, names) {
  const rows = names.map((name) => {
    const { description = "", default: fallback } = properties[name];
    const unset = fallback === undefined ? "" : code(JSON.stringify(fallback));
    return [code(name), typeOf(properties[name]), required.includes(name) ? "required" : unset, description];
  });
  return table(["Argument", "Type", "Default", "Meaning"], rows);
}

function toolSection({ name, description, inputSchema, outputSchema, annotations }) {
  const all = Object.keys(inputSchema.properties).filter((argument) => argument !== "session");
  const shared = annotations.readOnlyHint ? [] : all.filter((argument) => argument in addressArgs);
  const own = all.filter((argument) => !shared.includes(argument));
  const lacking = Object.keys(addressArgs).filter((argument) => !shared.includes(argument));
  const addressing = `Takes the [addressing arguments](#addressing)${lacking.length ? `, but not ${lacking.map(code).join(", ")}` : ""}.`;
  const fields = `Returns ${Object.keys(outputSchema.anyOf[0].properties).map(code).join(", ")}.`;
  const parts = [description, shared.length > 0 && addressing, own.length > 0 && argumentTable(inputSchema, own)];
  return [`### ${name}`, ...parts, annotations.readOnlyHint && fields].filter(Boolean).join("\n\n");
}

const driver = await Driver.create({ env: {} });
const tools = driver.listTools();
await driver.close();

const PARTS = {
  "docs/tools.md": {
    addressing: argumentTable(tools.find(({ name }) => name === "click").inputSchema, Object.keys(addressArgs)),
    tools: tools.map(toolSection).join("\n\n"),
  },
  "docs/results.md": {
    codes: table(
      ["Code", "Meaning"],
      Object.entries(ERROR_CODES).map(([name, meaning]) => [code(name), meaning]),
    ),
  },
  "docs/limits.md": {
    routes: table(
      ["Situation", "Method or refusal", "What to do instead"],
      ROUTE_TABLE.map(({ situation, outcome }) => [
        situation,
        outcome.code ? `refused: ${code(outcome.code)}` : code(outcome),
        outcome.instead ?? "",
      ]),
    ),
  },
};

for (const [file, parts] of Object.entries(PARTS)) {
  const path = new URL(`../${file}`, import.meta.url);
  const before = readFileSync(path, "utf8");
  const after = before.replace(
    /(<!-- generated: (\w+) -->\n)[\s\S]*?(<!-- end -->)/g,
    (_, start, name, end) => `${start}${parts[name]}\n${end}`,
  );
  if (!process.argv.includes("--check")) writeFileSync(path, after);
  else if (after !== before) throw new Error(`${file} is out of date. Run \`npm run docs\`.`);
}
