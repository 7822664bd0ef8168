local version, sources = ...

local previous = package.loaded.pith
if previous and previous.version == version then
  -- Hooks of parallel calls can each find the module missing. The second must not close the first one's preview.
  return
elseif previous then
  -- Version 0.1.0 has only `close`.
  pcall(previous.unload or previous.close)
end

for name, source in pairs(vim.json.decode(sources)) do
  package.loaded["pith." .. name] = nil
  package.preload["pith." .. name] = assert(loadstring(source, "=pith/" .. name .. ".lua"))
end
package.loaded.pith = require("pith.init")
package.loaded.pith.version = version
