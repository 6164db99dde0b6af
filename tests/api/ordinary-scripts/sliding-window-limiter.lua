-- Redis replies: 22500
local function allow(key, now, window, limit)
  redis.call('ZREMRANGEBYSCORE', key, 0, now - window)
  if redis.call('ZCARD', key) >= limit then return false end
  redis.call('ZADD', key, now, now)
  redis.call('PEXPIRE', key, 3600000)
  return true
end
local allowed = 0
for now = 1, 30000 do
  if allow('rate:' .. now % 50, now, 1000, 15) then allowed = allowed + 1 end
end
return allowed
