-- Redis replies: 100008
local function map(list, change)
  local changed = {}
  for i, item in ipairs(list) do changed[i] = change(item) end
  return changed
end
local function adder(amount) return function(n) return n + amount end end
local list = { 1, 2, 3, 4, 5, 6, 7, 8 }
for i = 1, 100000 do list = map(list, adder(i % 3)) end
return list[8]
