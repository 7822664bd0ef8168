local highlights = require("pith.highlights")

-- 'winbar' is a format string, so `%` in `text` is escaped.
local function format_segment(group, text)
  return ("%%#%s#%s%%*"):format(group, (vim.fn.strtrans(text):gsub("%%", "%%%%")))
end

local function shorten_path(path)
  return vim.fn.fnamemodify(path, ":~:.")
end

local function format_review_hint(keys, is_focused)
  if not is_focused then
    return ":PithReview to decide"
  end
  local accept = keys.accept ~= "" and keys.accept .. " accept" or ":PithAccept"
  return accept .. "  " .. (keys.reject ~= "" and keys.reject .. " reject" or ":PithReject")
end

-- Returns the 'winbar' of `pane`. A long path is truncated first, then the hints.
return function(pane, preview, is_focused)
  local file = pane.file
  local name = (file.movedFrom and shorten_path(file.movedFrom) .. " → " or "") .. shorten_path(file.path)
  local left = { "%<" .. format_segment("Title", name) }
  if pane.side == "current" then
    return " " .. left[1] .. " " .. format_segment("PithHint", "current")
  elseif pane.side then
    left = { "%<" .. format_segment("Title", preview.host .. " proposes") }
  end
  if file.status ~= "modified" and not file.movedFrom then
    left[#left + 1] = format_segment(highlights.STATUS_GROUPS[file.status], file.status == "created" and "new" or "deleted")
  end
  left[#left + 1] = file.added > 0 and format_segment("PithCreated", "+" .. file.added) or nil
  left[#left + 1] = file.removed > 0 and format_segment("PithDeleted", "-" .. file.removed) or nil
  for _, note in ipairs(file.notes) do
    left[#left + 1] = format_segment("PithNote", note)
  end
  local right = {}
  right[#right + 1] = file.position
  if preview.channel then
    right[#right + 1] = format_review_hint(preview.keys, is_focused)
  elseif not pane.side then
    right[#right + 1] = preview.host
  end
  local hint_group = preview.channel and "PithNote" or "PithHint"
  return (" %s %%=%s "):format(table.concat(left, " "), format_segment(hint_group, table.concat(right, "  ")))
end
