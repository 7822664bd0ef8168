export default {
  ignored: {
    "AfterTool.tail-call": "the read that pith asked for",
    "Notification.edit": "the pre-tool event came before it",
  },
};
