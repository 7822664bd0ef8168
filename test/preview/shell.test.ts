import { expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import * as fc from "fast-check";
import { mayChangeFiles } from "../../src/preview/hook.ts";
import { findShellMarks } from "../../src/preview/proposal/shell.ts";
import { getPropertyOptions } from "../support/properties.ts";

const cwd = mkdtempSync(join(process.env.TMPDIR, "p"));
mkdirSync(join(cwd, "d"));
for (const name of ["a.txt", "b.txt", "c d", "-f", "d/e"]) writeFileSync(join(cwd, name), "");

const SIGNS = { created: "+", modified: "~", deleted: "-" };
const listMarks = (command) =>
  findShellMarks(command, cwd).map(({ path, status }) => SIGNS[status] + relative(cwd, path));

test.each([
  ["echo x > a.txt 2>> log", "~a.txt +log"],
  ["cat > 'c d' <<'EOF'\nrm a.txt > x\nEOF", "~c d"],
  ["{ make; } &> log", "+log"],
  ["make 2>&1 >/dev/null | tee -a a.txt new", "~a.txt +new"],
  ["rm -rf d missing -- -f", "--f -d"],
  ["rm *.txt", "-a.txt -b.txt"],
  ["cp 'x\\y' d", "+d/x\\y"],
  ["mv a.txt new", "-a.txt +new"],
  ["mv a.txt b.txt", "-a.txt ~b.txt"],
  ["mv a.txt d", "-a.txt +d/a.txt"],
  ["cp -t d a.txt b.txt", "+d/a.txt +d/b.txt"],
  ["git mv a.txt z && git rm -q b.txt", "-a.txt -b.txt +z"],
  ["sed -i s/x/y/ a.txt", "~a.txt"],
  ["sed -i '' -e s/x/y/ -e p a.txt b.txt", "~a.txt ~b.txt"],
  ["sed -Ei.bak s/x/y/ a.txt", "~a.txt"],
  ["perl -pi -e s/x/y/ a.txt", "~a.txt"],
  ["touch -r a.txt new", "+new"],
  ["cd d && rm e", "-d/e"],
  ["(cd d; rm e); rm a.txt", "-a.txt -d/e"],
  ["sudo /bin/rm a.txt; bash -lc 'cd d; echo > e'", "-a.txt ~d/e"],
  ["if true; then x=$(echo > new); fi", "+new"],
  ["sed s/x/y/ a.txt > tmp && mv tmp a.txt", "~a.txt"],
  ["echo > ~/note", `+${relative(cwd, process.env.HOME)}/note`],
])("%s", (command, marks) => {
  expect(listMarks(command).sort()).toEqual(marks.split(/ (?=[-+~])/).sort());
  expect(mayChangeFiles(command)).toBe(true);
});

test.each([
  "echo 'rm a.txt > b.txt' # > c",
  "sed -n 1p a.txt; perl -Mstrict -e 1 a.txt",
  'rm "$file" $(ls) "*.txt"; echo > $out; mv $a $b',
  "cd $dir && rm a.txt",
  "git rm --cached a.txt",
  "ssh host rm a.txt; docker exec sandbox rm a.txt",
  "[[ a > b ]] && (( 1 > 2 )); cat < a.txt >&2",
  "clean() { rm a.txt; }",
  "rm missing/*",
])("%s marks nothing", (command) => {
  expect(listMarks(command)).toEqual([]);
});

test("any text, however deeply nested, is read without an error", async () => {
  const word = fc.constantFrom(..."rm mv cp -t sed -i cd > >> a.txt d * [ $x ( ) $( ' \" ; | && bash -c \n".split(" "));
  await fc.assert(
    fc.property(fc.array(word, { maxLength: 12 }), (words) => {
      for (const { path } of findShellMarks(words.join(" "), cwd)) expect(path).toMatch(/^\/[^\0]*$/);
    }),
    getPropertyOptions(1000),
  );
  expect(listMarks(`${"( ".repeat(5000)}rm a.txt${" )".repeat(5000)}`)).toEqual([]);
  expect(listMarks(`${"sudo ".repeat(5000)}rm a.txt`)).toEqual([]);
});
