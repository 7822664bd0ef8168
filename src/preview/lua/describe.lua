local function normalize_path(path)
  return vim.fn.has("win32") == 1 and path:gsub("\\", "/") or path
end

local files = {}
for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
  if vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].buftype == "" then
    files[#files + 1] = normalize_path(vim.api.nvim_buf_get_name(buffer))
  end
end

return {
  cwd = normalize_path(vim.fn.getcwd()),
  files = files,
  hasUi = #vim.api.nvim_list_uis() > 0,
  pid = vim.fn.getpid(),
  version = vim.fn.execute("version"):match("NVIM v(%S+)"),
  isSupported = vim.fn.has("nvim-0.10") == 1,
}
