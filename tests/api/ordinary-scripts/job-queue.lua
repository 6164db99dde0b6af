-- Redis replies: 40000
for i = 1, 40000 do redis.call('LPUSH', 'waiting', 'job:' .. i) end
local done = 0
while true do
  local job = redis.call('LMOVE', 'waiting', 'active', 'RIGHT', 'LEFT')
  if not job then return done end
  redis.call('HSET', 'status', job, 'done')
  done = done + redis.call('LREM', 'active', 1, job)
end
