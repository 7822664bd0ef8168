export default {
  ignored: {
    "pascal-case.PostToolUse.shell-fail": "sent to hooks that were written for another host",
    "pascal-case.PreToolUse.shell": "sent to hooks that were written for another host",
    "permissionRequest.edit": "the pre-tool event came before it",
  },
  deliver: (name, payload) => ({ event: name.split(".")[0], payload }),
};
