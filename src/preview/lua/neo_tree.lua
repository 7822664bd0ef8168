-- Shows pending changes in neo-tree's filesystem source without configuration. neo-tree has no interface for adding
-- nodes, so this wraps `renderer.show_nodes`. An error here is stored for :checkhealth, and the tree renders unchanged.
local highlights = require("pith.highlights")
local marks = require("pith.marks")
local M = {}

local SYMBOLS = { created = "+", modified = "~", deleted = "-" }

local revealed_paths = {}

local function call_protected(action, ...)
  local is_ok, message = pcall(action, ...)
  M.last_error = not is_ok and tostring(message) or M.last_error
end

-- A neo-tree component.
function M.render_mark(config, node)
  local status = node.path and marks.get_status(node.path)
  if not status then
    return {}
  end
  local symbol = (config.symbols or {})[status] or SYMBOLS[status]
  return { text = symbol .. " ", highlight = highlights.STATUS_GROUPS[status] }
end

local function has_mark_component(renderer)
  return vim.iter(renderer or {}):any(function(component)
    return component[1] == "pith" or has_mark_component(component.content)
  end)
end

-- Prefixes the `name` component with the mark, unless the user's renderer has its own `pith` component.
local function wrap_name_component(state)
  local components = state.components
  local render_name = components.pith_original_name or components.name
  components.pith_original_name = render_name
  components.name = function(config, node, ...)
    local name, width = render_name(config, node, ...)
    local mark = M.render_mark({}, node)
    if not mark.text or not name or has_mark_component(state.renderers[node.type]) then
      return name, width
    end
    return vim.list_extend({ mark }, name.text and { name } or name), width
  end
end

local function get_relative_path(directory, path)
  local prefix = vim.fs.normalize(directory, { expand_env = false }):gsub("/?$", "/", 1)
  return vim.startswith(path, prefix) and path:sub(#prefix + 1) or nil
end

local function join_path(directory, name)
  return require("neo-tree.utils").path_join(directory, name)
end

-- Inserts an item for `path`, and for each of its missing directories, below the item `parent`.
local function insert_item(state, parent, path)
  local names = vim.split(get_relative_path(parent.path, path) or "", "/", { trimempty = true })
  for index, name in ipairs(names) do
    -- A directory that is not loaded yet passes through here again when it is expanded.
    if not parent.loaded or not parent.children then
      return
    end
    local item = vim.iter(parent.children):find(function(child) return child.name == name end)
    if not item then
      local item_path = join_path(parent.path, name)
      item = { id = item_path, path = item_path, parent_path = parent.path, name = name, type = "file" }
      if index < #names then
        item.type, item.children, item.loaded = "directory", {}, true
      else
        item.ext = name:match("%.(%w+)$")
      end
      table.insert(parent.children, item)
      require("neo-tree.sources.common.file-items").advanced_sort(parent.children, state)
    end
    parent = item
  end
end

-- `items` is the root item or, with `parent_id`, the children of that directory.
local function decorate_items(items, state, parent_id)
  if not items or state.name ~= "filesystem" then
    return
  end
  wrap_name_component(state)
  local root = parent_id and { path = parent_id, children = items, loaded = true } or items[1]
  for path, status in pairs(state.search_pattern and {} or marks.get_pending()) do
    if status == "created" then
      insert_item(state, root, path)
    end
  end
end

function M.attach()
  local renderer = package.loaded["neo-tree.ui.renderer"]
  if renderer and renderer.show_nodes then
    -- The original is kept on neo-tree's module, so that a later version of pith replaces this wrapper.
    renderer.pith_original_show_nodes = renderer.pith_original_show_nodes or renderer.show_nodes
    renderer.show_nodes = function(items, state, parent_id, ...)
      call_protected(decorate_items, items, state, parent_id)
      return renderer.pith_original_show_nodes(items, state, parent_id, ...)
    end
  end
end

-- Scans the tree again, and reveals the first of `new_paths` that is below its root.
local function refresh_tree(state, new_paths)
  local renderer = require("neo-tree.ui.renderer")
  if not state.path or state.tabid ~= vim.api.nvim_get_current_tabpage() or not renderer.window_exists(state) then
    state.dirty = true
    return
  end
  -- Revealing moves the tree's cursor, which must not happen while the user is in that window.
  local can_reveal = state.winid ~= vim.api.nvim_get_current_win()
  local path = can_reveal and vim.iter(new_paths):find(function(path) return get_relative_path(state.path, path) end)
  -- neo-tree scans each directory above the path to reveal, and reports an error for one that does not exist.
  local scanned_path = path or nil
  while scanned_path and not vim.uv.fs_stat(vim.fs.dirname(scanned_path)) do
    scanned_path = vim.fs.dirname(scanned_path)
  end
  require("neo-tree.sources.manager").navigate(state, state.path, scanned_path, function()
    return path and call_protected(renderer.focus_node, state, path, true)
  end)
end

function M.refresh()
  local pending = marks.get_pending()
  local new_paths = vim.tbl_filter(function(path) return not revealed_paths[path] end, vim.tbl_keys(pending))
  table.sort(new_paths)
  revealed_paths = pending
  local manager = package.loaded["neo-tree.sources.manager"]
  if manager then
    M.attach()
    call_protected(manager._for_each_state, "filesystem", function(state) refresh_tree(state, new_paths) end)
  end
end

return M
