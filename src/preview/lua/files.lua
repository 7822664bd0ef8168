local buffers = require("pith.buffers")

local MAX_FILES = 20

-- Returns the files of `call` that get a window. Beyond `MAX_FILES`, the last window lists the remaining names.
return function(call)
  local loaded = buffers.index_by_path()
  local files = vim.tbl_filter(function(file)
    local buffer = loaded[file.movedFrom or file.path]
    file.notes[#file.notes + 1] = buffer and vim.bo[buffer].modified and "you have unsaved changes" or nil
    return not call.visibleOnly or buffers.is_visible(buffer)
  end, call.files)
  -- A verdict covers the whole call, so a review includes every file.
  files = call.channel and #files > 0 and call.files or files
  if #files > MAX_FILES then
    local remaining = vim.tbl_map(function(file) return file.status .. " " .. vim.fn.strtrans(file.path) end, files)
    remaining = vim.list_slice(remaining, MAX_FILES)
    files = vim.list_slice(files, 1, MAX_FILES - 1)
    files[MAX_FILES] = { path = #remaining .. " more files", status = "modified", added = 0, removed = 0, notes = {} }
    files[MAX_FILES].notice = table.concat(remaining, "\n")
  end
  return files
end
