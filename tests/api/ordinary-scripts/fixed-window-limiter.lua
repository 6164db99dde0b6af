-- Redis replies: 100000
local function allow(key, limit, seconds)
  local count = redis.call('INCR', key)
  if count == 1 then redis.call('EXPIRE', key, seconds) end
  return count <= limit
end
local allowed = 0
for i = 1, 150000 do
  if allow('rate:' .. i % 1000, 100, 3600) then allowed = allowed + 1 end
end
return allowed
