local navigate = require("pith.navigate")
local previews = require("pith.previews")
local review = require("pith.review")

-- Creates the buffer-local mappings of `pane` from the `keys` setting. An empty string leaves its action unmapped.
return function(pane, preview)
  for name, action in pairs({
    nextChange = { "Next change", function() navigate.go_to_change(previews.list_panes(), 1) end },
    previousChange = { "Previous change", function() navigate.go_to_change(previews.list_panes(), -1) end },
    nextFile = { "Next file", function() navigate.go_to_file(previews.list_panes(), 1) end },
    previousFile = { "Previous file", function() navigate.go_to_file(previews.list_panes(), -1) end },
    close = { "Close this preview", function() previews.close(preview) end },
    closeAll = { "Close every preview", function() previews.close_all() end },
    accept = preview.channel and { "Accept the edit", function() review.accept_edit() end },
    reject = preview.channel and { "Reject the edit", function() review.reject_edit() end },
  }) do
    if preview.keys[name] ~= "" then
      local options = { desc = action[1], callback = action[2], nowait = true }
      vim.api.nvim_buf_set_keymap(pane.buffer, "n", preview.keys[name], "", options)
    end
  end
end
