import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { UserError } from "../../system/errors.ts";
import { checkDepth, detectLineEnding, findLineStart, getIndent, spliceText } from "./text.ts";

// jsonc-parser's own `modify` lays out the neighbouring lines again and drops comments, so the edits are made here.
// `removeChild` undoes `appendChild` to the byte, but for the space inside a container that was empty.

const COMMENT = /\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g;

/** The top-level object. `lenient` allows comments and trailing commas. */
export function parseObject(text: string, lenient = true): Node {
  checkNesting(text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: !lenient, allowTrailingComma: lenient });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new UserError(`not valid JSON: line ${line}: ${describeParseError(errors[0], text)}`);
  }
  if (root?.type !== "object") throw new UserError("the top level is not a JSON object");
  return root;
}

function describeParseError({ error, offset }: ParseError, text: string): string {
  const name = printParseErrorCode(error);
  if (name === "InvalidCommentToken") return "a comment, which this host does not read";
  const isTrailingComma = /[}\]]/.test(text.charAt(offset)) && text.slice(0, offset).trimEnd().endsWith(",");
  return isTrailingComma ? "a comma before the closing bracket" : name.replace(/\B[A-Z]/g, " $&").toLowerCase();
}

function checkNesting(text: string): void {
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:\\.|[^"\\\n])*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[[\]{}]/g)) {
    if (token === "]" || token === "}") depth = Math.max(0, depth - 1);
    if (token === "[" || token === "{") depth++;
    checkDepth(depth);
  }
}

/** Of two members with one name the last counts, as it does for the host. */
export function findMember(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== "object") return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

export function findNodeAtPath(root: Node, path: string[]): Node | undefined {
  return path.reduce<Node | undefined>(findMember, root);
}

export function getEndOffset(node: Node): number {
  return node.offset + node.length;
}

export function getInnerText(text: string, container: Node): string {
  return text.slice(container.offset + 1, getEndOffset(container) - 1);
}

/** Adds an element to an array, or with `key` a member to an object, laid out like what is there. */
export function appendChild(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children?.at(-1);
  const inner = getInnerText(text, container);
  const close = getEndOffset(container) - 1;
  // After any comments, so that each stays beside what it describes.
  const tail = container.offset + 1 + inner.trimEnd().length;
  const trailingComma = last && findComma(text, getEndOffset(last), close);
  const eol = detectLineEnding(text);
  const outer = getIndent(text, container.offset);

  if (last ? !startsLine(text, last) : isOneLine(text, getRootNode(container))) {
    const gap = /":\s/.test(text) ? " " : "";
    const child = (key === undefined ? "" : `${JSON.stringify(key)}:${gap}`) + JSON.stringify(value);
    if (trailingComma) return spliceText(text, trailingComma + 1, trailingComma + 1, `${gap}${child},`);
    return last
      ? spliceText(text, getEndOffset(last), getEndOffset(last), `,${gap}${child}`)
      : spliceText(text, tail, tail, child);
  }
  const indent = last ? getIndent(text, last.offset) : outer + detectIndentUnit(text);
  const child = eol + indent + (key === undefined ? "" : `${JSON.stringify(key)}: `) + formatValue(text, value, indent);
  if (!last) return spliceText(text, tail, close, child + eol + outer);
  if (trailingComma) return spliceText(text, tail, tail, `${child},`);
  return spliceText(spliceText(text, tail, tail, child), getEndOffset(last), getEndOffset(last), ",");
}

export function replaceChild(text: string, node: Node, value: unknown): string {
  const formatted = startsLine(text, node)
    ? formatValue(text, value, getIndent(text, node.offset))
    : JSON.stringify(value);
  return spliceText(text, node.offset, getEndOffset(node), formatted);
}

/** Takes out an element, or the member whose value is `node`, with one comma. Comments around it stay. */
export function removeChild(text: string, node: Node): string {
  const child = node.parent?.type === "property" ? node.parent : node;
  const container = child.parent as Node;
  const siblings = container.children ?? [];
  const [previous, next] = [siblings[siblings.indexOf(child) - 1], siblings[siblings.indexOf(child) + 1]];
  const commaAfter = findComma(text, getEndOffset(child), next?.offset ?? getEndOffset(container));
  const rest = commaAfter === undefined ? text : spliceText(text, commaAfter, commaAfter + 1);

  const lead = text.slice(0, child.offset).trimEnd().length;
  const gap = text.slice(previous ? getEndOffset(previous) : container.offset, lead);
  // Joining what follows to the line above could put it inside a comment.
  const keepsBreak = endsInLineComment(gap) && !/^[ \t]*\r?\n/.test(rest.slice(getEndOffset(child)));
  const removed = spliceText(rest, keepsBreak ? child.offset : lead, getEndOffset(child));

  const commaBefore =
    previous && commaAfter === undefined ? findComma(text, getEndOffset(previous), child.offset) : undefined;
  return commaBefore === undefined ? removed : spliceText(removed, commaBefore, commaBefore + 1);
}

export function hasNoValue(text: string): boolean {
  return blankComments(text).trim() === "";
}

function blankComments(text: string): string {
  return text.replace(COMMENT, (comment) => " ".repeat(comment.length));
}

function endsInLineComment(gap: string): boolean {
  return blankComments(`${gap}x`).endsWith(" ");
}

/** Between two values there is nothing but space, comments and at most one comma. */
function findComma(text: string, start: number, end: number): number | undefined {
  const index = blankComments(text.slice(start, end)).indexOf(",");
  return index < 0 ? undefined : start + index;
}

function startsLine(text: string, node: Node): boolean {
  return text.slice(findLineStart(text, node.offset), node.offset).trim() === "";
}

function getRootNode(node: Node): Node {
  return node.parent ? getRootNode(node.parent) : node;
}

function isOneLine(text: string, root: Node): boolean {
  return Boolean(root.children?.length) && !getInnerText(text, root).includes("\n");
}

function detectIndentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function formatValue(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, detectIndentUnit(text)).replaceAll("\n", detectLineEnding(text) + indent);
}
