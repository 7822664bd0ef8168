export default {
  ignored: {
    "event.message.updated": "the script adds up its tokens for the turn's end",
    "event.permission.asked": "the pre-tool event came before it",
    "event.permission.replied": "the script reports the call's failure instead",
  },
  uncaptured: { "session-end": "the extension's `dispose` gets no payload from the host" },
  deliver: (name, payload, cwd) => ({
    event: name.match(/tool\.execute\.\w+|(?:chat|session|message|permission)\.\w+/)[0],
    payload: { ...payload, session: "s", cwd },
  }),
};
