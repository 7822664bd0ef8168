import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { printsOutputOnly } from "../../../src/host/delivery/code-mode.ts";
import { getPropertyOptions } from "../../support/properties.ts";

const RUN = 'await tools.exec_command({ cmd: "git ls-files", max_output_tokens: 2000 })';

test.each([
  `text(${RUN})`,
  `// @exec: {"yield_time_ms": 1000}\nconst r = ${RUN}; text(r.output);`,
  `const { output, exit_code } = ${RUN}; text(\`\${exit_code}\\n\${output}\`)`,
  `const a = ${RUN}; text(a.output); const b = ${RUN}; if (b.exit_code !== 0) text(b.output)`,
  `const all = await Promise.all([${RUN}, ${RUN}]); all.forEach((r) => text(JSON.stringify(r)))`,
])("only prints: %s", (script) => expect(printsOutputOnly(script)).toBe(true));

test.each([
  `for (const file of (${RUN}).output.split("\\n")) text(file)`,
  `text(JSON.parse((${RUN}).output).name)`,
  `const r = ${RUN}; text(/fail/.test(r.output))`,
  `const r = ${RUN}; text(r.output.length)`,
  `const r = ${RUN}; text(\`\${r.output.match(/x/)}\`)`,
  `const r = ${RUN}; text(\`\${[{}].length} \${{ a: 1 }.a + r.output.split("\\n").length}\`)`,
  `const r = ${RUN}; store("files", r)`,
  `const r = ${RUN}; text(await tools.exec_command({ cmd: "wc -l " + r.output }))`,
  `const { output: list } = ${RUN}; await tools.apply_patch(list)`,
  `const r = ${RUN}; await tools.apply_patch(r["output"])`,
  `const a = ${RUN}; const b = ${RUN}; text(a.output === b.output)`,
])("works on the output: %s", (script) => expect(printsOutputOnly(script)).toBe(false));

test("what a command says makes no difference", async () => {
  const check = (cmd) => printsOutputOnly(`text(await tools.exec_command(${JSON.stringify({ cmd })}))`);
  const commands = fc.array(fc.constantFrom('"', "'", "`", "\\", "//", "\n", ".split(", "output ", "${x}"));
  await fc.assert(
    fc.property(commands, (parts) => check(parts.join(""))),
    getPropertyOptions(500),
  );
});
