local M = {}

local function get_color(group, attribute)
  return vim.api.nvim_get_hl(0, { name = group, link = false })[attribute]
end

local function blend_colors(tint, background, opacity)
  local blended = 0
  for _, unit in ipairs({ 0x10000, 0x100, 1 }) do
    local channel = math.floor(tint / unit) % 256 * opacity + math.floor(background / unit) % 256 * (1 - opacity)
    blended = blended + math.floor(channel) * unit
  end
  return blended
end

local function define_group(name, value)
  value.default = true
  vim.api.nvim_set_hl(0, "Pith" .. name, value)
end

-- Many schemes give DiffAdd a foreground, which would hide the syntax colors. So lines get only a background: the
-- scheme's own color for added or removed text, blended with its background.
function M.define_groups()
  local is_dark = vim.o.background == "dark"
  local background = get_color("Normal", "bg") or (is_dark and 0x101010 or 0xffffff)
  for kind, defaults in pairs({
    Added = { fallback = 0x40c060, cterm = is_dark and { 22, 28 } or { 194, 157 } },
    Removed = { fallback = 0xf05050, cterm = is_dark and { 52, 88 } or { 224, 217 } },
  }) do
    local tint = get_color(kind, "fg") or defaults.fallback
    define_group(kind .. "Line", { bg = blend_colors(tint, background, 0.14), ctermbg = defaults.cterm[1] })
    define_group(kind .. "Word", { bg = blend_colors(tint, background, 0.34), ctermbg = defaults.cterm[2] })
  end
  local links = { Created = "Added", Modified = "Changed", Deleted = "Removed", Note = "WarningMsg", Hint = "Comment" }
  for name, link in pairs(links) do
    define_group(name, { link = link })
  end
end

M.STATUS_GROUPS = { created = "PithCreated", modified = "PithModified", deleted = "PithDeleted" }

return M
