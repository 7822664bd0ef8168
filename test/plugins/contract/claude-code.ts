export default {
  ignored: {
    "PermissionRequest.write": "the pre-tool event came before it",
    "UserPromptSubmit.task-notification": "a notice, not a prompt",
  },
};
