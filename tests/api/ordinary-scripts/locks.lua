-- Redis replies: 50000
local function release(key, token)
  if redis.call('GET', key) == token then return redis.call('DEL', key) end
  return 0
end
local released = 0
for i = 1, 50000 do
  local key, token = 'lock:' .. i % 10, 'owner-' .. i
  if redis.call('SET', key, token, 'NX', 'PX', 30000) then released = released + release(key, token) end
end
return released
