import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { paragraphEditor } from "../../../src/host/edit/paragraph.ts";
import { getPropertyOptions } from "../../support/properties.ts";

const owner = { host: "demo", scriptsDir: "/scripts" };
const writeParagraph = (text, words = "one\ntwo") => paragraphEditor.write(text, { text: words }, owner, {});
const removeParagraph = (text) => paragraphEditor.remove(text, {}, owner, {});

test("any text gains the paragraph once and gets its bytes back", async () => {
  const lines = fc.array(fc.constantFrom("", "", "# Title", "mixed\r", " ", "see `<!-- pith:demo begin -->`"));
  const property = fc.property(lines, fc.constantFrom("\n", "\r\n", "\r"), (parts, eol) => {
    const text = parts.join(eol);
    const installed = writeParagraph(text);
    expect(installed).toMatch(/^<!-- pith:demo begin -->\r?\none\r?\ntwo\r?\n<!-- pith:demo end -->/m);
    expect(writeParagraph(installed)).toBe(installed);
    expect(removeParagraph(writeParagraph(installed, "new"))).toBe(text);
  });
  await fc.assert(property, getPropertyOptions(300));
});

test("the paragraph is updated where it stands, and its neighbours stay apart when it goes", () => {
  const text = `${writeParagraph("Above\n")}Below\n`;
  expect(writeParagraph(text, "new")).toBe("Above\n\n<!-- pith:demo begin -->\nnew\n<!-- pith:demo end -->\nBelow\n");
  expect(removeParagraph(text)).toBe("Above\n\nBelow\n");
});

test("a lost marker is refused, since the text after it may be the user's", () => {
  expect(() => removeParagraph("<!-- pith:demo begin -->\nMine\n")).toThrow("do not pair up");
});
