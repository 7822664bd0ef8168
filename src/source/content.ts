import {
  editsFileInPlace,
  getPrintedFiles,
  getTarOptions,
  isLogFile,
  isPrinter,
  readsFileIndirectly,
} from "./reads.ts";
import { findSubcommand, getOperands, getSubcommand, hasOption, isWordInList } from "./words.ts";

export type OutputKind = "query" | "search" | "listing" | "diff" | "log";

/** The content of a stream. `report` is a program's description of its own work, such as a test run. */
export type Content = OutputKind | "file" | "log-file" | "report";

export interface Stage {
  argv: string[];
  /** The content of its standard input. */
  input: Content[];
  /** A launcher names more files than `argv` shows. */
  hasMoreOperands: boolean;
  hereDocument?: string;
}

const SILENT_PROGRAMS =
  "cd pushd popd export unset set shopt source . alias trap local declare read mapfile wait sleep true false : test [ " +
  "exit return break continue shift umask ulimit mkdir touch chmod pwd echo printf print write-host write-output";
const PASS_THROUGH_FILTERS = "tee sort tr select-object select out-string out-host dos2unix sponge";
const SEARCH_PROGRAMS = "grep egrep fgrep ggrep zgrep rg ag ack ugrep select-string findstr";
const LISTING_PROGRAMS = "ls find fd fdfind tree exa eza lsd dir du locate get-childitem gci ps lsof dpkg-query";
const QUERY_PROGRAMS =
  "jq yq gojq xq mlr xmllint json.tool sqlite3 psql mysql mariadb duckdb redis-cli mongosh clickhouse-client bq " +
  "http https xh dig nslookup df free ss netstat env printenv man pydoc stat file wc uniq comm join nm objdump readelf " +
  "pdftotext pandoc md5sum sha1sum sha256sum shasum aws gcloud az";
const QUERY_OPTIONS = "--help --list --list-tests --listTests --collect-only --co --dry-run";
const CONTAINER_QUERIES = "get describe ps ls list images inspect top config template explain";
const PACKAGE_LISTINGS = "ls list freeze tree outdated";
const PACKAGE_QUERIES = "view info show why doc metadata";
const PACKAGE_MANAGERS = "npm pnpm yarn pip pip3 uv poetry cargo gem bundle brew apt conda composer go";

/** Returns whether the program prints only its own arguments, unless it fails. */
export function isSilent(argv: string[]): boolean {
  return isWordInList(SILENT_PROGRAMS, argv[0]?.toLowerCase()) || editsFileInPlace(argv);
}

/** Returns whether the program searches files by content or by name. */
export function isSearchProgram(argv: string[]): boolean {
  const name = argv[0]?.toLowerCase();
  return isWordInList(`${SEARCH_PROGRAMS} find fd fdfind`, name) || (name === "git" && argv.includes("grep"));
}

/** Returns the content of one program's output. */
export function getContent({ argv, input, hasMoreOperands, hereDocument }: Stage): Content[] {
  const name = (argv[0] ?? "").toLowerCase();
  const args = argv.slice(1);
  // With nothing on its input, a printer is reading a file, even if its options hide which.
  if (isPrinter(name))
    return getPrinterContent(argv, input.length > 0 || hereDocument !== undefined ? input : undefined, hasMoreOperands);
  if (readsFileIndirectly(argv, hereDocument))
    return input.length > 0 && isWordInList("perl ruby", name) ? input : ["file"];
  if (isWordInList(PASS_THROUGH_FILTERS, name)) return input.length > 0 || name !== "sort" ? input : ["query"];
  if (isWordInList(SEARCH_PROGRAMS, name)) return getSearchContent(args, hasMoreOperands ? [] : input);
  if (name === "uniq" && input.length > 0 && !hasOption(args, "c")) return input;
  return [classifyProgram(name, argv) ?? "report"];
}

function getPrinterContent(argv: string[], input: Content[] | undefined, hasMoreOperands: boolean): Content[] {
  const [name = "", ...args] = argv;
  const files = getPrintedFiles(argv);
  const named: Content[] = hasMoreOperands ? ["file"] : files.map((file) => (isLogFile(file) ? "log-file" : "file"));
  const content = named.length > 0 && !args.includes("-") ? named : [...named, ...(input ?? ["file" as const])];
  // `tail -n +20` selects a line range, so it is a read.
  if (isWordInList("tail gtail", name) && !args.some((arg) => arg.includes("+"))) {
    return content.map((each) => (each === "log-file" ? "log" : each));
  }
  const selectsFields = name === "cut" || name.endsWith("awk");
  return selectsFields ? content.map((each) => (each === "report" ? "query" : each)) : content;
}

function getSearchContent(args: string[], input: Content[]): Content[] {
  const [pattern, ...files] = getOperands(args, "-A -B -C -m -g -t -T --glob --type --include --exclude --exclude-dir");
  if (args.some((arg) => isWordInList("-q -qE -qF -qi -Eq -Fq --quiet", arg))) return [];
  const matchesAll = pattern === "" || args.includes("--passthru") || isWordInList("^ $ . .* ^.*$", pattern);
  if (input.length === 0) {
    if (hasOption(args, "lL", "--files --files-with-matches --files-without-match")) return ["listing"];
    return [matchesAll && files.length > 0 && !hasOption(args, "c") ? "file" : "search"];
  }
  if (matchesAll || hasOption(args, "v", "--invert-match")) return input;
  // Lines selected by a pattern are requested data, even if they look like noise: `pytest -v | grep PASSED`.
  return input.map((each) => (isWordInList("search listing log file", each) ? each : "query"));
}

function classifyProgram(name: string, argv: string[]): OutputKind | undefined {
  if (isWordInList(LISTING_PROGRAMS, name)) return "listing";
  if (isWordInList(QUERY_PROGRAMS, name)) return "query";
  if (isWordInList("diff colordiff delta", name)) return "diff";
  if (isWordInList("journalctl dmesg", name)) return "log";
  if (argv.some((arg) => isWordInList(QUERY_OPTIONS, arg)) || (name === "make" && argv.includes("-n"))) return "query";
  if (name === "tar") return hasOption(getTarOptions(argv), "t") ? "listing" : undefined;
  if (name === "unzip") return hasOption(argv, "lv") ? "listing" : undefined;
  if (name === "curl") return hasOption(argv, "oO", "--output --remote-name") ? undefined : "query";
  if (name === "dpkg") return hasOption(argv, "lL", "--listfiles") ? "listing" : undefined;

  if (name === "wget") return /O ?-(?: |$)|--output-document[= ]-/.test(argv.join(" ")) ? "query" : undefined;
  if (name === "git") return classifyGitCommand(getSubcommand(argv));

  const args = argv.slice(1);
  if (name === "gh") return classifyGhCommand(args);
  if (isWordInList("docker podman docker-compose kubectl oc helm", name)) {
    const action = findAction(args, "compose container image", `logs run exec build up ${CONTAINER_QUERIES}`);
    return action === "logs" ? "log" : isWordInList(CONTAINER_QUERIES, action) ? "query" : undefined;
  }
  if (isWordInList("terraform tofu", name)) {
    return isWordInList("output show state", getSubcommand(argv)[0]) ? "query" : undefined;
  }
  if (isWordInList(PACKAGE_MANAGERS, name)) {
    const action = findAction(args, "pip", `run install add test ${PACKAGE_LISTINGS} ${PACKAGE_QUERIES}`);
    if (isWordInList(PACKAGE_LISTINGS, action)) return "listing";
    return isWordInList(PACKAGE_QUERIES, action) ? "query" : undefined;
  }
  return undefined;
}

/** Returns the subcommand, or the one after it if it is in `groups`: `config` for `compose -f a.yml config`. */
function findAction(args: string[], groups: string, actions: string): string | undefined {
  const [subcommand, ...rest] = findSubcommand(args, `${groups} ${actions}`);
  return isWordInList(groups, subcommand) ? findSubcommand(rest, actions)[0] : subcommand;
}

function classifyGitCommand([subcommand, ...args]: string[]): OutputKind | undefined {
  if (isWordInList("diff show range-diff diff-tree format-patch", subcommand)) return "diff";
  if (
    isWordInList("log stash", subcommand) &&
    args.some((arg) => isWordInList("-p -u --patch", arg) || arg.startsWith("-L"))
  )
    return "diff";
  if (subcommand === "grep") return hasOption(args, "lL", "--name-only") ? "listing" : "search";
  if (isWordInList("ls-files ls-tree", subcommand)) return "listing";
  return isWordInList("branch tag config remote reflog shortlog rev-list for-each-ref ls-remote", subcommand)
    ? "query"
    : undefined;
}

function classifyGhCommand(args: string[]): OutputKind | undefined {
  if (args.includes("run") && hasOption(args, "", "--log --log-failed")) return "log";
  const action = findAction(args, "pr run repo", "diff watch clone checkout");
  if (action === "diff") return "diff";
  return isWordInList("watch clone checkout", action) ? undefined : "query";
}
