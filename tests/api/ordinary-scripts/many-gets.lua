-- Redis replies: 300000
redis.call('SET', 'greeting', 'hello')
local found = 0
for i = 1, 300000 do
  if redis.call('GET', 'greeting') then found = found + 1 end
end
return found
