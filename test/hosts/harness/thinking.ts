// The Messages API's check that each thinking block follows the same content as when the model produced it.

const DROP_BLOCK_BETA = "thinking-binding-controls-2026-08-01";

/** Returns the events of an answer to `body`, with a thinking block first whose signature binds it to `body`. */
export function addThinkingBlock([start, ...events], body) {
  const delta = (fields) => ({ type: "content_block_delta", index: 0, delta: fields });
  return [
    start,
    { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "", signature: "" } },
    delta({ type: "thinking_delta", thinking: "Choosing the next step." }),
    delta({ type: "signature_delta", signature: hashPrefix(body, body.messages.length) }),
    { type: "content_block_stop", index: 0 },
    ...events.map((event) => ("index" in event ? { ...event, index: event.index + 1 } : event)),
  ];
}

/** Returns the path of each thinking block in `body` whose prefix has changed. */
export function findUnboundBlocks(body) {
  return body.messages.flatMap(({ content }, messageIndex) =>
    toBlocks(content).flatMap(({ type, signature }, blockIndex) =>
      type === "thinking" && signature !== hashPrefix(body, messageIndex)
        ? `messages.${messageIndex}.content.${blockIndex}`
        : [],
    ),
  );
}

/** Returns whether the request asks the API to discard unbound blocks instead of failing. */
export function allowsDroppedBlocks(body, headers) {
  const behavior = body.thinking?.block_binding?.prefix_mismatch_behavior;
  return behavior === "drop_block" && (headers.get("anthropic-beta") ?? "").includes(DROP_BLOCK_BETA);
}

export function buildBindingError(blockPath) {
  const message =
    `${blockPath}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation. ` +
    'Remove the block, or set `thinking.block_binding.prefix_mismatch_behavior` to "drop_block".';
  return Response.json({ type: "error", error: { type: "invalid_request_error", message } }, { status: 400 });
}

/**
 * Hashes the messages before `messageIndex`, without cache markers and earlier thinking. The API also binds a block to
 * the system prompt and the tools, which pith never changes.
 */
function hashPrefix({ messages }, messageIndex) {
  const blocks = messages.slice(0, messageIndex).flatMap(({ role, content }) =>
    toBlocks(content)
      .filter(({ type }) => type !== "thinking")
      .map((block) => [role, block.type, block.text, block.id, block.tool_use_id, getResultText(block)]),
  );
  return btoa(Bun.hash(JSON.stringify(blocks)).toString(16));
}

function getResultText({ content = [] }) {
  return toBlocks(content).map(({ type, text }) => text ?? type);
}

function toBlocks(content) {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}
