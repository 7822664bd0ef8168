export default {
  ignored: {
    "PostToolUse.mcp": "the host did not truncate it",
    "Stop.shutdown": "it follows the end of the session, not of a turn",
    "UserPromptSubmit.task-completed": "the host wrote this prompt",
  },
  types: {
    "session-start": /^SessionStart/,
    "session-end": /^SessionEnd/,
    "turn-start": /^UserPromptSubmit/,
    "turn-end": /^Stop/,
    "pre-tool": /^PreToolUse/,
    "post-tool": /^(PostToolUse|PermissionDenied)/,
  },
};
