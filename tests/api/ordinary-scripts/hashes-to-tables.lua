-- Redis replies: 1780000
for i = 1, 100 do
  redis.call('HSET', 'user:' .. i, 'name', 'user' .. i, 'age', 20 + i % 50, 'city', 'Oslo', 'plan', 'free')
end
local ages = 0
for i = 1, 40000 do
  local flat, user = redis.call('HGETALL', 'user:' .. i % 100 + 1), {}
  for at = 1, #flat, 2 do user[flat[at]] = flat[at + 1] end
  ages = ages + user.age
end
return ages
