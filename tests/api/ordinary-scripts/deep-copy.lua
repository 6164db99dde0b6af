-- Redis replies: 10
local function copy(value)
  if type(value) ~= 'table' then return value end
  local result = {}
  for key, item in pairs(value) do result[key] = copy(item) end
  return result
end
local settings = { theme = 'dark', limits = { daily = 10, burst = 3 }, hosts = { 'a', 'b', 'c' } }
for i = 1, 50000 do settings = copy(settings) end
return settings.limits.daily
