// The fixtures are what the extension sent to the hook.
export default {
  types: {
    "turn-start": /^before_agent_run/,
    "turn-end": /^agent_end/,
    "pre-tool": /^before_tool_call/,
    "post-tool": /^(tool_result|after_tool_call)/,
  },
  deliver: (name, payload) => ({ event: name.split(".")[0], payload }),
};
