-- Redis replies: 12900
local capacity, rate = 10, 0.004
local function take(key, now)
  local state = redis.call('HMGET', key, 'tokens', 'at')
  local tokens, at = tonumber(state[1]) or capacity, tonumber(state[2]) or now
  tokens = math.min(capacity, tokens + (now - at) * rate)
  local is_allowed = tokens >= 1
  redis.call('HSET', key, 'tokens', is_allowed and tokens - 1 or tokens, 'at', now)
  return is_allowed
end
local allowed = 0
for now = 1, 30000 do
  if take('bucket:' .. now % 100, now) then allowed = allowed + 1 end
end
return allowed
