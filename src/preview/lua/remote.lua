-- The functions that the hook calls. Each takes one decoded JSON object.
local api = vim.api
local draw = require("pith.draw")
local layout = require("pith.layout")
local map_keys = require("pith.keys")
local navigate = require("pith.navigate")
local previews = require("pith.previews")
local review = require("pith.review")
local select_files = require("pith.files")
local sizes = require("pith.sizes")
local M = {}

local function open_panes(preview, call)
  local files = select_files(call)
  if #files > 0 and #previews.list_panes() == 0 then
    sizes.save()
  end
  for index, file in ipairs(files) do
    file.position = #files > 1 and index .. "/" .. #files or nil
    local other_panes, panes = previews.list_panes(), draw.create_panes(file)
    for pane_index, pane in ipairs(panes) do
      pane.file, pane.sibling = file, panes[3 - pane_index]
      preview.panes[#preview.panes + 1] = pane
      map_keys(pane, preview)
    end
    layout.open_panes(panes, other_panes, call)
  end
  previews.update_titles(preview)
  layout.distribute_heights(previews.list_panes())
  navigate.scroll_to_first_change(preview.panes)
end

-- Keys typed outside Normal mode, or in another preview, are meant for the current window, so the cursor stays there.
local function request_attention(preview, call)
  local can_focus = vim.fn.mode(true):match("^nt?$") and not previews.find_focused()
  if can_focus and (call.focus or call.layout == "tab" or call.channel) then
    review.focus_preview(preview)
  elseif call.channel then
    vim.schedule(function() vim.notify("pith: an edit is waiting; run :PithReview") end)
  end
end

-- Returns "opened", "skipped" if the user's settings leave no file to show, or "blocked" if no window can open.
local function show_preview(preview, call)
  if not previews.is_enabled() then
    return "skipped"
  end
  local is_blocked = vim.fn.getcmdwintype() ~= ""
  preview.origin_window = (previews.find_focused() or {}).origin_window or api.nvim_get_current_win()
  preview.state = "shown"
  if not is_blocked then
    local is_drawn, message = pcall(open_panes, preview, call)
    if not is_drawn then
      previews.close(preview, "interrupted")
      error(message, 0)
    end
  end
  previews.publish_marks()
  if #preview.panes == 0 then
    return is_blocked and "blocked" or "skipped"
  end
  request_attention(preview, call)
  vim.cmd.redraw()
  return "opened"
end

local function shares_subject(preview, call)
  return vim.iter(preview.subjects):any(function(subject) return vim.list_contains(call.subjects, subject) end)
end

-- Shows `call` after `call.delayMs`, unless it completes first. `status` is "delayed" or as for `show_preview`.
function M.open(call)
  -- Hosts do not report a rejection, but a second attempt at the same file implies one.
  previews.remove(call.session, function(other) return shares_subject(other, call) and not previews.is_awaited(other) end)
  local preview = { state = "delayed", panes = {} }
  for _, field in ipairs({ "session", "id", "subjects", "marks", "host", "keys", "channel" }) do
    preview[field] = call[field]
  end
  table.insert(previews.list, preview)
  if call.delayMs > 0 then
    vim.defer_fn(function() return preview.state == "delayed" and show_preview(preview, call) end, call.delayMs)
    return { status = "delayed", isInView = false }
  end
  local status = show_preview(preview, call)
  preview.channel = status == "opened" and preview.channel or nil
  return { status = status, isInView = vim.iter(preview.panes):any(layout.is_in_view) }
end

-- Completes one call or, without `call.subjects`, every call of the session. Returns whether the session has any left.
function M.complete(call)
  previews.remove(call.session, function(preview)
    if not call.subjects then
      return not previews.is_awaited(preview)
    elseif call.id and preview.id then
      return call.id == preview.id
    end
    return shares_subject(preview, call) and not previews.is_awaited(preview)
  end)
  return vim.iter(previews.list):any(function(preview) return preview.session == call.session end)
end

-- The hook on `call.channel` has timed out. With `call.isRejected` no prompt follows, so its preview closes.
function M.release(call)
  for _, preview in ipairs(previews.list) do
    if preview.channel == call.channel then
      previews.send_verdict(preview, { kind = "interrupted" })
      return call.isRejected and previews.close(preview)
    end
  end
end

-- Records the host and the settings of the latest turn, for :checkhealth.
function M.register(client)
  require("pith.health").client = client
end

return M
