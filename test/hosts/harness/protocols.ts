// The model APIs that hosts speak. Each says how to find the tool results in a request, and how to stream one answer:
// `{ text }`, or the tool call `{ id, name, input }`. A string `input` is a free-form call, which only `responses` has.

/** What every answer reports, so that a test can predict a transcript's totals. */
export const USAGE = { input: 100, output: 10 };

const anthropic = {
  path: /\/messages$/,
  offersTools: (body) => body.tools?.length > 0,
  results: (body) =>
    body.messages
      .flatMap(({ content }) => content)
      .filter((block) => block.type === "tool_result")
      .map((block) => ({ id: block.tool_use_id, text: extractText(block.content), isError: block.is_error === true })),
  answer({ id, name, input, text }, { model }) {
    const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage };
    const block = name ? { type: "tool_use", id, name, input: {} } : { type: "text", text: "" };
    const delta = name
      ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
      : { type: "text_delta", text };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

const chat = {
  path: /\/chat\/completions$/,
  offersTools: (body) => body.tools?.length > 0,
  results: (body) =>
    body.messages
      .filter(({ role }) => role === "tool")
      .map((message) => ({ id: restoreCallId(message.tool_call_id), text: extractText(message.content) })),
  answer({ id, name, input, text }, { model }) {
    const chunk = (choice) => ({
      id: `chatcmpl-${id}`,
      object: "chat.completion.chunk",
      created: 0,
      model,
      choices: [{ index: 0, finish_reason: null, ...choice }],
    });
    const call = { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } };
    const usage = { prompt_tokens: USAGE.input, completion_tokens: USAGE.output };
    return [
      chunk({ delta: { role: "assistant", ...(name ? { tool_calls: [call] } : { content: text }) } }),
      {
        ...chunk({ delta: {}, finish_reason: name ? "tool_calls" : "stop" }),
        usage: { ...usage, total_tokens: USAGE.input + USAGE.output },
      },
      "[DONE]",
    ];
  },
};

const responses = {
  path: /\/responses$/,
  offersTools: (body) => body.tools?.length > 0 || body.input.some?.(({ type }) => type === "additional_tools"),
  results: (body) =>
    body.input
      .filter(({ type }) => type?.endsWith("_call_output"))
      .map((item) => ({ id: item.call_id, text: extractText(item.output) })),
  answer({ id, name, namespace, input, text }, { model }) {
    const [fields, empty, deltaType, delta] = !name
      ? [{ type: "message", role: "assistant" }, { content: [] }, "output_text", text]
      : typeof input === "string"
        ? [{ type: "custom_tool_call", call_id: id, name }, { input: "" }, "custom_tool_call_input", input]
        : [
            { type: "function_call", call_id: id, name, namespace },
            { arguments: "" },
            "function_call_arguments",
            JSON.stringify(input),
          ];
    const [key] = Object.keys(empty);
    const item = { id: `item_${id}`, ...fields };
    const done = {
      ...item,
      status: "completed",
      [key]: name ? delta : [{ type: "output_text", text, annotations: [] }],
    };
    const response = { id: `resp_${id}`, object: "response", created_at: 0, model, output: [] };
    const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output, total_tokens: USAGE.input + USAGE.output };
    return [
      { type: "response.created", response },
      { type: "response.output_item.added", output_index: 0, item: { ...item, ...empty } },
      { type: `response.${deltaType}.delta`, output_index: 0, content_index: 0, item_id: item.id, delta },
      { type: "response.output_item.done", output_index: 0, item: done },
      { type: "response.completed", response: { ...response, status: "completed", output: [done], usage } },
    ];
  },
};

const gemini = {
  path: /:streamGenerateContent$/,
  offersTools: (body) => body.tools?.some((tool) => tool.functionDeclarations?.length > 0),
  results: (body) =>
    body.contents
      .flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse ?? []))
      .map(({ id, response }) => ({
        id,
        text: extractText(response.output ?? response.error),
        isError: "error" in response,
      })),
  answer({ id, name, input, text }) {
    const parts = [name ? { functionCall: { id, name, args: input } } : { text }];
    const usageMetadata = {
      promptTokenCount: USAGE.input,
      candidatesTokenCount: USAGE.output,
      totalTokenCount: USAGE.input + USAGE.output,
    };
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }];
  },
};

export const PROTOCOLS = [anthropic, chat, responses, gemini];

/** OpenClaw removes the underscores from a call's id. */
function restoreCallId(id) {
  return id?.replace(/^call([\da-f]{8})(\d{3})$/, "call_$1_$2");
}

function extractText(content) {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");
}
