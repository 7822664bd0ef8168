export default {
  ignored: {
    "PermissionRequest.apply-patch": "the pre-tool event came before it",
  },
};
