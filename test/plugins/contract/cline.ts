// The fixtures are what the extension sent to the hook.
export default {
  types: {
    "session-start": /^setup/,
    "session-end": /^dispose/,
    "turn-start": /^beforeRun/,
    "turn-end": /^afterRun/,
    "pre-tool": /^tool-before/,
    "post-tool": /^tool-after/,
  },
  deliver: (name, payload) => ({ event: name.split(".")[0], payload }),
};
