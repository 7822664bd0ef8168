-- The public module, `require("pith")`, with its commands and autocommands.
local api = vim.api
local highlights = require("pith.highlights")
local marks = require("pith.marks")
local navigate = require("pith.navigate")
local neo_tree = require("pith.neo_tree")
local previews = require("pith.previews")
local review = require("pith.review")

local function toggle_previews()
  vim.g.pith_enabled = not previews.is_enabled()
  if not previews.is_enabled() then
    previews.close_all()
  end
  vim.notify("pith: previews are " .. (previews.is_enabled() and "on" or "off"))
end

local pith = {
  accept = review.accept_edit,
  reject = review.reject_edit,
  review = review.focus_oldest_review,
  close = function() previews.close_all() end,
  toggle = toggle_previews,
  next = function() navigate.go_to_change(previews.list_panes(), 1) end,
  previous = function() navigate.go_to_change(previews.list_panes(), -1) end,
  pending = marks.get_pending,
  status = marks.get_status,
  neo_tree = neo_tree.render_mark,
  remote = require("pith.remote"),
  unload = function() previews.close_all("interrupted") end,
}

local create_command = api.nvim_create_user_command
create_command("PithAccept", pith.accept, { desc = "Accept the edit under review" })
create_command("PithReject", function(call) pith.reject(call.args) end, { nargs = "*", desc = "Reject the edit" })
create_command("PithReview", pith.review, { desc = "Go to the oldest edit that waits for a verdict" })
create_command("PithClose", pith.close, { desc = "Close every preview" })
create_command("PithToggle", pith.toggle, { desc = "Turn previews off or on" })
create_command("PithNext", pith.next, { desc = "Go to the next proposed change" })
create_command("PithPrevious", pith.previous, { desc = "Go to the previous proposed change" })

local function update_review_titles()
  vim.tbl_map(previews.update_titles, vim.tbl_filter(previews.is_awaited, previews.list))
end

local group = api.nvim_create_augroup("pith", {})
local create_autocmd = api.nvim_create_autocmd
local sync_windows = vim.schedule_wrap(previews.sync_windows)
create_autocmd({ "WinClosed", "BufWipeout", "CmdwinLeave" }, { group = group, callback = sync_windows })
create_autocmd("WinEnter", { group = group, callback = update_review_titles })
create_autocmd("ColorScheme", { group = group, callback = highlights.define_groups })
create_autocmd("FileType", { group = group, pattern = "neo-tree", callback = neo_tree.attach })
create_autocmd("User", { group = group, pattern = "PithPending", callback = neo_tree.refresh })
highlights.define_groups()
-- Changing 'runtimepath' rebuilds Neovim's search path, which the hook need not wait for.
vim.defer_fn(require("pith.health").add_to_runtimepath, 1)

return pith
