-- Redis replies: 300000
local function split(text, separator)
  local parts = {}
  for part in string.gmatch(text, '([^' .. separator .. ']+)') do table.insert(parts, part) end
  return parts
end
local count = 0
for i = 1, 50000 do
  count = count + #split('tenant:42:user:' .. i .. ':settings:theme', ':')
end
return count
