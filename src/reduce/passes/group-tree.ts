import { hasOutputKind } from "../../source/command.ts";
import { splitIntoChunks, splitIntoRuns } from "../../system/collections.ts";
import { createMergedLine, type Line, replaceRuns } from "../document.ts";
import type { Pass } from "../pass.ts";

/** The branch that `tree`, npm and cargo draw before a node. */
const BRANCH = /[├└]─[─┬]? |[|`+]-- /;
const MIN_NODE_COUNT = 12;
const LEAVES_PER_ROW = 16;

interface TreeNode {
  line: Line;
  column: number;
  text: string;
}

/** Draws a tree by indentation alone, with adjacent leaves on one row. */
export default {
  name: "group-tree",
  lossless: true,
  appliesTo: (_, { command }) => hasOutputKind(command, "listing"),
  run(document) {
    replaceRuns(document, parseNode, (nodes) => (nodes.length < MIN_NODE_COUNT ? undefined : createRows(nodes)));
  },
} satisfies Pass;

function parseNode(line: Line): TreeNode | undefined {
  const column = line.text.search(BRANCH);
  if (column < 0 || column > 200 || /[^│| \u00a0]/.test(line.text.slice(0, column))) return undefined;
  return { line, column, text: line.text.slice(line.text.indexOf(" ", column) + 1) };
}

function createRows(nodes: readonly TreeNode[]): Line[] {
  const columns = [...new Set(nodes.map(({ column }) => column))].sort((a, b) => a - b);
  const parents = new Set(nodes.filter((node, index) => (nodes[index + 1]?.column ?? 0) > node.column));
  const ancestors: Line[] = [];
  return splitIntoRuns(nodes, (node) => (parents.has(node) || node.text.includes(",") ? node : node.column))
    .flatMap((siblings) => splitIntoChunks(siblings, LEAVES_PER_ROW))
    .map((siblings) => {
      const depth = columns.indexOf((siblings[0] as TreeNode).column);
      const text = "  ".repeat(depth + 1) + siblings.map((node) => node.text).join(", ");
      const sources = siblings.map((node) => node.line);
      ancestors[depth] = createMergedLine(text, sources, {
        role: "tree-node",
        rank: depth,
        heading: ancestors[depth - 1],
      });
      return ancestors[depth];
    });
}
