import { PROTOCOLS, USAGE } from "./protocols.ts";
import { addThinkingBlock, allowsDroppedBlocks, buildBindingError, findUnboundBlocks } from "./thinking.ts";

const CHARS_PER_TOKEN = 4;
const INPUT_TOKEN_KEYS = ["input_tokens", "prompt_tokens", "promptTokenCount"];

/**
 * A model that gives the next of `steps` to each request that offers tools, and then says "done". A step is a tool call
 * `{ name, input }`, a `{ text }`, or a function. A function runs once the step before it has its result, is given
 * the results so far, and may give a step to take in its place.
 *
 * With `bindsThinking` (Messages API only), each answer starts with a thinking block. A request that changes the history
 * before such a block gets a 400 and is added to `rejectedRequests`, or with `drop_block` to `requestsWithDroppedThinking`.
 * With `countsTokens`, the reported input tokens follow the request's size, so that a host compacts automatically.
 */
export function createScriptedModel(steps, toCall, { bindsThinking = false, countsTokens = false } = {}) {
  const run = crypto.randomUUID().slice(0, 8);
  const ids = steps.map((_, index) => `call_${run}_${String(index).padStart(3, "0")}`);
  const model = {
    results: steps.map(() => undefined),
    requests: [],
    errors: [],
    rejectedRequests: [],
    requestsWithDroppedThinking: [],
    fetch,
  };
  let next = 0;

  async function nextAnswer() {
    while (next < steps.length) {
      const index = next++;
      const step = typeof steps[index] === "function" ? await steps[index](model.results) : steps[index];
      if (step?.kind) return { id: ids[index], ...toCall(step) };
    }
    return { id: crypto.randomUUID(), text: "done" };
  }

  async function fetch(request) {
    const protocol = PROTOCOLS.find(({ path }) => path.test(new URL(request.url).pathname));
    if (!protocol || request.method !== "POST") return Response.json({}, { status: 404 });
    const body = await request.json();
    const [unboundBlock] = bindsThinking ? findUnboundBlocks(body) : [];
    if (unboundBlock && !allowsDroppedBlocks(body, request.headers)) {
      model.rejectedRequests.push(body);
      return buildBindingError(unboundBlock);
    }
    if (unboundBlock) model.requestsWithDroppedThinking.push(body);
    let answer = { id: crypto.randomUUID(), text: "done" };
    try {
      // A request without tools is the host's own business, such as naming the conversation.
      if (protocol.offersTools(body)) {
        model.requests.push(body);
        for (const { id, ...result } of protocol.results(body)) {
          const index = ids.findIndex((own) => id?.includes(own));
          if (index >= 0) model.results[index] ??= result;
        }
        answer = await nextAnswer();
      }
    } catch (error) {
      model.errors.push(error);
    }
    let events = protocol.answer(answer, body);
    if (bindsThinking) events = addThinkingBlock(events, body);
    if (countsTokens) events = setInputTokens(events, Math.ceil(JSON.stringify(body).length / CHARS_PER_TOKEN));
    const stream = events.map(serverSentEvent).join("");
    return new Response(stream, { headers: { "content-type": "text/event-stream" } });
  }

  return model;
}

function setInputTokens(events, tokenCount) {
  return JSON.parse(JSON.stringify(events), (key, value) => {
    if (INPUT_TOKEN_KEYS.includes(key)) return tokenCount;
    return key === "total_tokens" || key === "totalTokenCount" ? tokenCount + USAGE.output : value;
  });
}

function serverSentEvent(event) {
  const name = event.type ? `event: ${event.type}\n` : "";
  return `${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
}
