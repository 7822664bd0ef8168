-- The previews of calls that have not completed, oldest first. One that the user has closed stays in the list, without
-- panes, so that its buffers are still reloaded. `channel` is the RPC channel of a hook that waits for a verdict.
local api = vim.api
local buffers = require("pith.buffers")
local format_title = require("pith.title")
local layout = require("pith.layout")
local marks = require("pith.marks")
local sizes = require("pith.sizes")
local M = { list = {} }

-- Panes that could not be closed because the command-line window was open.
local unclosed_panes = {}

-- A global variable, so that init.lua can set it before this module is loaded.
function M.is_enabled()
  return vim.g.pith_enabled ~= false and vim.g.pith_enabled ~= 0
end

function M.list_panes()
  local panes = {}
  for _, preview in ipairs(M.list) do
    vim.list_extend(panes, preview.panes)
  end
  return panes
end

function M.find_focused()
  return vim.iter(M.list):find(function(preview)
    return vim.iter(preview.panes):any(function(pane) return pane.buffer == api.nvim_get_current_buf() end)
  end)
end

function M.is_awaited(preview)
  return preview.channel ~= nil and api.nvim_get_chan_info(preview.channel).id ~= nil
end

function M.publish_marks()
  local statuses = {}
  for _, preview in ipairs(M.list) do
    for _, mark in ipairs(preview.state == "shown" and preview.marks or {}) do
      statuses[mark.path] = mark.status
    end
  end
  marks.publish(statuses)
end

function M.update_titles(preview)
  for _, pane in ipairs(vim.tbl_filter(layout.is_open, preview.panes)) do
    layout.set_options(pane, { winbar = format_title(pane, preview, preview == M.find_focused()) })
  end
end

-- Returns whether a hook was still waiting for `verdict`.
function M.send_verdict(preview, verdict)
  local is_delivered = M.is_awaited(preview) and pcall(vim.rpcnotify, preview.channel, "pith", verdict)
  preview.channel = nil
  M.update_titles(preview)
  return is_delivered
end

local function restore_sizes()
  if #unclosed_panes == 0 and #M.list_panes() == 0 then
    sizes.restore()
  end
end

-- Closes the windows of `preview`. A hook that waits for it gets `verdict_kind`, by default "closed", a rejection.
function M.close(preview, verdict_kind)
  M.send_verdict(preview, { kind = verdict_kind or "closed" })
  for _, pane in ipairs(preview.panes) do
    if pane.buffer == api.nvim_get_current_buf() then
      pcall(api.nvim_set_current_win, preview.origin_window)
    end
  end
  for _, pane in ipairs(preview.panes) do
    unclosed_panes[#unclosed_panes + 1] = not layout.close_pane(pane) and pane or nil
  end
  preview.panes, preview.state = {}, "closed"
  restore_sizes()
  M.publish_marks()
end

function M.close_all(verdict_kind)
  for _, preview in ipairs(M.list) do
    M.close(preview, verdict_kind)
  end
end

-- Removes the previews of `session` that satisfy `is_complete`, and reloads the buffers of their files.
function M.remove(session, is_complete)
  local removed = vim.tbl_filter(function(preview) return preview.session == session and is_complete(preview) end, M.list)
  M.list = vim.tbl_filter(function(preview) return not vim.list_contains(removed, preview) end, M.list)
  for _, preview in ipairs(removed) do
    M.close(preview, "interrupted")
    buffers.reload_marked(preview.marks)
  end
end

-- Updates the previews after the user has closed or moved a window, or left the command-line window.
function M.sync_windows()
  unclosed_panes = vim.tbl_filter(function(pane) return not layout.close_pane(pane) end, unclosed_panes)
  restore_sizes()
  for _, preview in ipairs(M.list) do
    vim.tbl_map(layout.refresh_window, preview.panes)
    for _, pane in ipairs(preview.panes) do
      if pane.sibling and not layout.is_open(pane.sibling) then
        layout.close_pane(pane)
      end
    end
    if #preview.panes > 0 and not vim.iter(preview.panes):any(layout.is_open) then
      M.close(preview)
    end
  end
end

return M
