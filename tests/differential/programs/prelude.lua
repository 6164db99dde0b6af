-- Comes before every generated program.

-- When Lua's collector meets a removed key it frees the key's node, which can change a later order of `pairs`.
collectgarbage('stop')

local out, steps = {}, 0

-- Text for any value, with no address in it.
local function show(value, depth)
  local kind = type(value)
  if kind == 'string' then return '"' .. value .. '"' end
  if kind == 'function' or kind == 'thread' then return kind end
  if kind ~= 'table' then return tostring(value) end
  if depth == 0 then return '{..}' end
  local text = '{#' .. #value
  for key, item in next, value do text = text .. ' ' .. show(key, 0) .. '=' .. show(item, depth - 1) end
  return text .. '}'
end

local function log(...)
  local line = ''
  for i = 1, select('#', ...) do line = line .. show((select(i, ...)), 3) .. ' ' end
  out[#out + 1] = line
  return ...
end

-- Every loop and function starts with this, so that all programs end.
local function tick()
  steps = steps + 1
  if steps > 40 then error('enough') end
end

local function try(body)
  steps = 0
  log(pcall(body, 1, 'two', nil))
end

-- Keeps strings from doubling without end.
local function cut(value)
  if type(value) == 'string' and #value > 60 then return 'long' end
  return value
end

-- The order of keys that are objects depends on their addresses.
local function key(value)
  local kind = type(value)
  if kind == 'table' or kind == 'function' or kind == 'thread' then return kind end
  return value
end

local noisy = {}
for _, name in ipairs { 'add', 'sub', 'mul', 'div', 'mod', 'pow', 'unm', 'concat', 'eq', 'lt', 'le', 'call', 'index', 'newindex' } do
  noisy['__' .. name] = function(...)
    tick()
    log(name, ...)
    if steps % 3 > 0 then return steps, name end
  end
end

local a, b, n, m, s, z = nil, true, 3, -1.5, 'text', '10'
local t, u, o, p = { 1, 2, 3, x = 4 }, { x = { y = 5 }, f = log }, setmetatable({}, noisy), setmetatable({ 7 }, noisy)
local f, g = function(...) return ... end, function(x, y) return y, x end
local co = coroutine.create(function(...) log(coroutine.yield(...)) return 'done' end)
