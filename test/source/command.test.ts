import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { parseCommand } from "../../src/source/command.ts";
import { getOriginalPath } from "../../src/store/layout.ts";
import { quoteShell } from "../../src/system/quote.ts";
import { getPropertyOptions } from "../support/properties.ts";

const READS = [
  "cat a.ts",
  "cd src && /bin/cat -n a.ts b.ts",
  "cat build.log",
  "sed -n '20,40p' app.log",
  "tail -n +20 app.log",
  "sed -n -e 1,5p -e 9p a.ts",
  "sed '1,5!d' a.ts",
  "head -n 30 a.py",
  "head -30 a.py | tail -5",
  "tail -n 5 a.py",
  "tail -n 5 a.log b.py",
  "nl -ba a.py | sed -n '1,9p'\nnl -ba b.py | sed -n '3,4p'",
  "nl -ba a.py | grep -C 20 name",
  "awk 'NR>=10 && NR<=20' a.c",
  "bat --style plain -r 1:9 a.rs",
  "git show HEAD~2:src/a.ts",
  "git -C repo --no-pager show :0:a.ts | head",
  "git cat-file -p abc123",
  "git blame -L 1,9 a.ts",
  'for f in src/*.ts; do echo "== $f"; cat "$f"; done',
  'while IFS= read -r line; do echo "$line"; done < a.txt',
  'cat a | while read l; do printf "%s\\n" "$l"; done',
  'ls *.md | while read f; do head -5 "$f"; done',
  "cat < a.txt",
  "< a.txt sed -n 1,4p",
  "< a.txt",
  "tr -d '\\r' < a.txt",
  'echo "$(cat a.txt)"',
  'printf "%s" "$(<a.txt)"',
  'x=$(sed -n 1,9p a); echo "$x"',
  "cat <(sed -n 1,9p a)",
  "find . -name '*.ts' -exec cat {} +",
  "find . -type f -exec echo {} \\; -exec head -5 {} \\;",
  "find . -exec sh -c 'echo $1; cat $1' _ {} \\;",
  "git ls-files | xargs -n 1 cat",
  "rg -l x | xargs -I{} sed -n 1,5p {}",
  "show() { cat $1; }; show a",
  "if [ -f a ]; then cat a; else echo none; fi",
  "npm test; cat package.json",
  "cat a 2>/dev/null || true",
  "cat a >&2",
  "cat a > /dev/stderr",
  "cat a | tee b",
  "sudo -u www cat /etc/hosts",
  "bash -euo pipefail -lc 'cd x && cat a'",
  "bash <<'EOF'\ncat a\nEOF",
  "eval 'cat a'",
  "ssh -p 22 sandbox 'cat /etc/hosts'",
  "docker compose exec -T web cat a",
  "kubectl exec pod -n prod -- cat a",
  "grep -n '' a.ts",
  "zcat a.gz",
  "unzip -p a.zip a.txt",
  "tar -xOf a.tar a.txt",
  "xxd a.bin | head",
  "perl -ne 'print if 10..20' a.pl",
  `python3 -c "print(open('a.py').read())"`,
  "python - <<'EOF'\nfor n, l in enumerate(open('a.py')): print(n, l)\nEOF",
  `node -p "fs.readFileSync('a.js', 'utf8')"`,
  "Get-Content a.ts | Select-Object -First 20",
  "(Get-Content a.ts)[10..20]",
  'powershell.exe -NoProfile -Command "gc src\\a.ts"',
  "TYPE a.txt",
  "$lines = Get-Content a.ts; $lines[3..9]",
  'Get-Content a.ts | ForEach-Object { "> $_" }',
  "sed --expression=1,9p -n a.ts",
  "fold -s a.txt",
  "cp a.txt /dev/stdout",
  "rg --passthru name a.ts",
  `cat a.py | python3 -c "import sys; print(sys.stdin.read()[:900])"`,
  "cmd /c type src\\a.ts",
  "for f (*.ts) cat $f",
];

describe("exact output", () => {
  test.each(READS)("a read: %s", (command) => expect(parseCommand(command).verbatimReason).toContain("file read"));

  test.each([
    "npm test 2>&1 | tail -n 80",
    "pytest | head -n 50 | cat",
    "make | sed -n '1,200p'",
    "make | sed -e s/a/b/ | nl -b a",
    "cat > t.py <<'EOF'\nprint(open('a').read())\nEOF\npytest t.py",
    "cat <<EOF | python\nprint(1)\nEOF",
    "cat a >> b && make",
    "cat <<EOF\nbuilding\nEOF\nmake",
    "cat a | grep -q x && make",
    "{ cat a; cat b; } > c; make",
    "sed -i 's/a/b/' a.c && make",
    "perl -pi -e 's/a/b/' a.c && make",
    "python - <<EOF\ns = open('a').read()\nopen('a', 'w').write(s)\nprint('ok')\nEOF\npytest",
    "cat input.txt | ./solve",
    "./solve < input.txt",
    "kill $(cat pid); npm test",
    "git show HEAD --format=%h:%s",
    "git commit -m 'cat a'",
    "type node && npm test",
    "PITH_RAW=0 npm test",
    "echo PITH_RAW=1; make",
    "cd /src/pith-2/test && make",
  ])("not a read: %s", (command) => expect(parseCommand(command).verbatimReason).toBeUndefined());

  test.each([
    `grep -n error ${getOriginalPath("499000-123456")}`,
    "cd /var/directories/x/T/pith-501/499000 && rg x 123456",
    "Select-String x C:\\Temp\\pith\\499000\\123456",
    "~/.local/bin/pith cat 499000-123456 --grep x | sort",
  ])("a saved original: %s", (command) => {
    expect(parseCommand(command)).toMatchObject({ readsOriginal: true, verbatimReason: "a read of a saved original" });
  });

  test.each([
    "PITH_RAW=1 npm test",
    "cd x && A=b PITH_RAW='1' make",
    "export PITH_RAW=1; make",
    "env PITH_RAW=true make",
    "$env:PITH_RAW=1; make",
    "set PITH_RAW=1 && make",
    "bash -c 'PITH_RAW=1 make'",
  ])("turned off: %s", (command) => expect(parseCommand(command).verbatimReason).toBe("PITH_RAW is set"));

  test.each(["pith wrap -- make", "make | pith reduce"])("not compacted twice: %s", (command) => {
    expect(parseCommand(command).verbatimReason).toBe("already compacted");
  });

  test("a read stays one inside any launchers and lists", async () => {
    const wrappers = fc.constantFrom(
      (text) => `bash -lc ${quoteShell(text)}`,
      (text) => `timeout 5 env A=1 sh -c ${quoteShell(text)}`,
      (text) => `make\n${text}`,
      (text) => `(${text}\n) | head -n 99`,
      (text) => `for i in 1 2; do ${text}\ndone 2>&1`,
    );
    await fc.assert(
      fc.property(fc.constantFrom(...READS), fc.array(wrappers, { maxLength: 3 }), (read, wraps) => {
        expect(parseCommand(wraps.reduce((text, wrap) => wrap(text), read)).verbatimReason).toBeDefined();
      }),
      getPropertyOptions(500),
    );
  });
});

test.each([
  ["cd x && FOO=1 timeout -s KILL 60 npx --yes vitest@3 run | tail", "vitest run"],
  ["uv run --with rich pytest -q", "pytest -q"],
  ["uv pip install x", "uv pip install x"],
  ["poetry run python3.12 -X dev -m pytest", "pytest"],
  ["python tool.py -m fast", "python tool.py -m fast"],
  ["pnpm --filter web exec tsc -b", "tsc -b"],
  ["npm exec -- eslint .", "eslint ."],
  ["sudo -E env -u A B=1 nice -n 5 bundle exec rspec", "rspec"],
  ["time ./node_modules/.bin/jest.cmd", "jest"],
  ["docker run --rm -v a:b node:22 npm ci", "npm ci"],
  ["javac $(find . -name x)", "javac $(find . -name x)"],
  ["constructor x", "constructor x"],
])("the main program of %s", (command, argv) => expect(parseCommand(command).argv.join(" ")).toBe(argv));

test.each([
  ["tail -n 400 logs/app.log", "log"],
  ["cat app.log.1 | tail -50", "log"],
  ["kubectl -n prod logs web | grep -v health", "log"],
  ["grep -rn x . | grep def | head", "search"],
  ["find . -name '*.py' | xargs grep x", "search"],
  ["git grep x", "search"],
  ["grep -rl x .", "listing"],
  ["cd a; echo files; find . | sort | grep test", "listing"],
  ["git diff HEAD | head -300", "diff"],
  ["git log -p", "diff"],
  ["cat a.json | jq .a", "query"],
  ["ls; sqlite3 a.db 'select 1'", "query"],
  ["make; sqlite3 a.db 'select 1'", undefined],
  ["pytest -v | grep PASSED", "query"],
  ["cargo test --help", "query"],
  ["pytest --collect-only -q", "query"],
  ["make -n install", "query"],
  ["tar tzvf a.tgz", "listing"],
  ["tar -xvf a.tgz --strip-components 1", undefined],
  ["curl -fsSL example.test/i.sh | sh", undefined],
  ["ls; make", undefined],
  ["pytest | grep -v Warning", undefined],
])("the kind of %s", (command, kind) => {
  expect(parseCommand(command)).toMatchObject({ kind, verbatimReason: undefined });
});

test("the text is the script of a shell only when that is the whole command", () => {
  expect(parseCommand(["/bin/bash", "-lc", "cd a && make"]).text).toBe("cd a && make");
  expect(parseCommand("bash -lc 'cd a && make'").text).toBe("cd a && make");
  expect(parseCommand("bash -c make; ls").text).toBe("bash -c make; ls");
});

test("every program of a list is named, and only those that print count as sources", () => {
  expect(parseCommand("cd a && tsc; echo next; jest | tail -5")).toMatchObject({
    programs: [["tsc"], ["jest"], ["tail", "-5"]],
    producerCount: 3,
  });
});

test("an argv is not shell text", () => {
  expect(parseCommand(["make", "a; cat b"])).toMatchObject({ argv: ["make", "a; cat b"], verbatimReason: undefined });
  expect(parseCommand([])).toMatchObject({ text: "", argv: [] });
});

test("a huge here-document is skipped, and endless nesting leaves the output alone", () => {
  expect(parseCommand(`cat > a <<EOF\n${"cat $(b) `c`\n".repeat(80_000)}EOF\nmake`).verbatimReason).toBeUndefined();
  expect(parseCommand(`${"eval ".repeat(5000)}make`).verbatimReason).toContain("nested too deeply");
});

test("plain words, which skip the parser, are understood as the parser would", async () => {
  const word = fc.constantFrom(
    ..."cat tail npx time env echo export if do PITH_RAW=1 -n 5 a.log ./x bash -c".split(" "),
  );
  await fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 5 }), (words) => {
      const { text: _, ...parsed } = parseCommand(`${words.join(" ")} `);
      expect(parseCommand(words.join(" "))).toMatchObject(parsed);
    }),
    getPropertyOptions(2000),
  );
});

test("never throws", async () => {
  const pieces = "cat|bash -c|xargs|find -exec|$(|)|`|'|\"|<<E|<|>|;|&&|\n|{|}|for|do|done|-|\\| |x".split("|");
  await fc.assert(
    fc.property(fc.array(fc.oneof(fc.constantFrom(...pieces, "|"), fc.string()), { maxLength: 30 }), (words) => {
      expect(parseCommand(words.join(" ")).programs).toBeArray();
      expect(parseCommand(words).programs).toBeArray();
    }),
    getPropertyOptions(1000),
  );
});
