export default {
  ignored: {
    "PreToolUse.other-tool.from-docs": "neither a command nor an edit",
  },
};
