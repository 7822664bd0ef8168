export default {
  ignored: {
    "UserPromptSubmit.tool-continuation": "sent after each round of tools",
  },
};
