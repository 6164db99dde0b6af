-- Redis replies: 7979535
local total = 0
for i = 1, 40000 do
  local player = 'player:' .. i * 7919 % 5000
  redis.call('ZINCRBY', 'scores', i % 97, player)
  if i % 10 == 0 then
    local top = redis.call('ZREVRANGE', 'scores', 0, 9, 'WITHSCORES')
    total = total + tonumber(top[2]) + redis.call('ZREVRANK', 'scores', player)
  end
end
return total
