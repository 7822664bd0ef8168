import type { Redirection, Command as SimpleCommand, SyntaxNode } from "unbash";
import { type Content, getContent, isSilent } from "./content.ts";
import { parseLaunch } from "./launchers.ts";
import { isLogFile } from "./reads.ts";
import { getProgramName, isWordInList } from "./words.ts";

/** The maximum nesting of shells and launchers. Each level parses its text again. */
const MAX_NESTING_DEPTH = 16;

/** Loading the parser dominates the cost, and an argv or a plain command does not need it. */
export const loadShellParser = (): typeof import("unbash") => require("unbash");

/** Words without quotes or expansions, the first of them neither an assignment nor a keyword. */
const PLAIN_COMMAND =
  /^(?!(?:if|then|elif|else|fi|for|while|until|do|done|case|esac|in|select|function|coproc|time|echo|printf|print|export|declare|typeset|readonly|local)(?: |$))[\w./-]+(?: [\w./:=@%+,-]+)*$/;

/** Follows a command's streams to determine which programs run and what reaches the output. */
export class CommandWalker {
  readonly programs: string[][] = [];
  readonly launchers: string[][] = [];
  /** The programs that produce output, excluding the filters of a pipeline. */
  readonly sources: string[][] = [];
  /** The format or text of each `echo` and `printf` that reaches the output. */
  readonly echoedTexts: string[] = [];
  requestsRawOutput = false;
  /** The text has syntax errors in bash, so the other results may be wrong. */
  isMalformed = false;
  /** The content that substitutions and `read` stored in variables, which an `echo` may print. */
  private readonly captured = new Set<Content>();
  private depth = 0;
  private isPiped = false;
  private hasMoreOperands = false;

  visitScript(text: string, input: Content[] = []): Content[] {
    return PLAIN_COMMAND.test(text)
      ? this.visitProgram(text.split(" "), input)
      : this.visitNode(loadShellParser().parse(text), input);
  }

  visitProgram(words: string[], input: Content[] = [], hereDocument?: string): Content[] {
    const argv = [getProgramName(words[0] ?? ""), ...words.slice(1)];
    const launch = parseLaunch(argv);
    if ((launch || argv[0] === "set" ? argv : argv.slice(0, 1)).some(setsRawVariable)) this.requestsRawOutput = true;
    if (!launch) {
      if (isWordInList("read mapfile", argv[0])) this.captureContent(input);
      if (isSilent(argv)) return [];
      this.programs.push(argv);
      if (!this.isPiped) this.sources.push(argv);
      return getContent({ argv, input, hasMoreOperands: this.hasMoreOperands, hereDocument });
    }
    if (this.depth === MAX_NESTING_DEPTH) throw new Error("nested too deeply");
    this.launchers.push(argv);
    const outer = this.hasMoreOperands;
    this.hasMoreOperands ||= launch.addsOperands === true;
    this.depth++;
    const passed = launch.addsOperands ? [] : input;
    const content =
      "script" in launch
        ? this.visitScript(launch.script, passed)
        : this.visitProgram(launch.argv, passed, hereDocument);
    this.depth--;
    this.hasMoreOperands = outer;
    return content;
  }

  visitNode(node: SyntaxNode, input: Content[]): Content[] {
    switch (node.type) {
      case "Command":
        return filterVisibleContent(this.visitCommand(node, getInputContent(node.redirects) ?? input), node.redirects);
      case "Redirected":
        return filterVisibleContent(
          this.visitNode(node.command, this.getRedirectedInput(node.redirects) ?? input),
          node.redirects,
        );
      case "Pipeline":
        return this.visitPipeline(node.commands, input);
      case "Word":
      case "TestCommand":
        return [];
      case "Script":
        if (node.errors?.length) this.isMalformed = true;
    }
    const content = new Set<Content>();
    loadShellParser().forEachChild(node, (child) => {
      for (const each of this.visitNode(child, input)) content.add(each);
    });
    return [...content];
  }

  private visitPipeline(stages: readonly SyntaxNode[], input: Content[]): Content[] {
    const outer = this.isPiped;
    let content = input;
    for (const stage of stages) {
      content = this.visitNode(stage, content);
      this.isPiped = true;
    }
    this.isPiped = outer;
    return content;
  }

  private visitCommand(node: SimpleCommand, input: Content[]): Content[] {
    const assignments = [...node.prefix, ...node.args].filter((word) => word.type === "Assignment");
    if (assignments.some(({ text }) => setsRawVariable(text))) this.requestsRawOutput = true;
    this.captureContent(assignments.flatMap((assignment) => this.getSubstitutedContent(assignment)));
    // A bare `< file` prints the file in zsh, and inside `$(…)` in bash.
    if (!node.name) return node.redirects.length > 0 ? input : [];

    const words = [node.name, ...node.args].map((word) => (word.type === "Word" ? word.value : word.text));
    if (isWordInList("echo printf print", words[0])) {
      if (filterVisibleContent(["file"], node.redirects).length > 0) {
        this.echoedTexts.push(words.slice(/^-[neE]+$/.test(words[1] ?? "") ? 2 : 1).join(" "));
      }
      const expands = node.args.some(({ text }) => text.includes("$"));
      return [...node.args.flatMap((word) => this.getSubstitutedContent(word)), ...(expands ? this.captured : [])];
    }
    const hereDocument = node.redirects.find((redirect) => redirect.type === "HereDoc")?.body.text;
    if (
      hereDocument !== undefined &&
      isWordInList(
        "bash sh zsh",
        words.findLast((word) => word[0] !== "-"),
      )
    )
      return this.visitScript(hereDocument);
    return this.visitProgram(words, input, hereDocument);
  }

  /** Returns the content of the substitutions in a word. Their programs do not write to the output themselves. */
  private getSubstitutedContent(node: SyntaxNode): Content[] {
    if (node.type === "Script") return new CommandWalker().visitNode(node, []);
    const content: Content[] = [];
    loadShellParser().forEachChild(node, (child) => content.push(...this.getSubstitutedContent(child)));
    return content;
  }

  /** The input of a loop, which may be `< <(command)`. */
  private getRedirectedInput(redirects: readonly Redirection[]): Content[] | undefined {
    const getSubstitutedContent = redirects.flatMap((each) =>
      each.type === "HereDoc" ? [] : this.getSubstitutedContent(each),
    );
    return getSubstitutedContent.length > 0 ? getSubstitutedContent : getInputContent(redirects);
  }

  private captureContent(content: Content[]): void {
    for (const each of content) this.captured.add(each);
  }
}

function getInputContent(redirects: readonly Redirection[]): Content[] | undefined {
  const last = redirects.findLast(({ operator }) => operator[0] === "<");
  if (!last) return undefined;
  const path = last.type === "Redirect" ? last.target?.value : undefined;
  if (!path || path === "/dev/null") return [];
  return [isLogFile(path) ? "log-file" : "file"];
}

/** With standard output redirected to a file, only a program's error messages remain. */
function filterVisibleContent(content: Content[], redirects: readonly Redirection[]): Content[] {
  const isRedirected = redirects.some((redirect) => {
    if (redirect.type !== "Redirect" || !isWordInList("> >> >| &> &>>", redirect.operator)) return false;
    const { descriptor, target } = redirect;
    const isStdout = !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
    return isStdout && !/^(?:\/dev\/(?:std|tty|fd)|\/proc\/|>\()/.test(target?.value ?? "");
  });
  return isRedirected ? content.filter((each) => each === "report") : content;
}

function setsRawVariable(word: string): boolean {
  return word.includes("PITH_RAW=") && /^(?:\$env:)?PITH_RAW=(?!["']?(?:0|false)?["']?$)/.test(word);
}
