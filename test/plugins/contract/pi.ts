export default {
  ignored: {
    input: "also sent for text that starts no turn",
    turn_end: "one request to the model, not the user's turn",
  },
  deliver: (_name, payload, cwd) => ({ event: payload.type, payload: { ...payload, session: "s", cwd, hasUI: true } }),
};
