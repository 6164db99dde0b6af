-- Redis replies: 25000
for i = 1, 50000 do
  redis.call('SET', (i % 2 == 0 and 'session:' or 'user:') .. i, 'x')
end
local cursor, deleted = '0', 0
repeat
  local page = redis.call('SCAN', cursor, 'MATCH', 'session:*', 'COUNT', 500)
  cursor = page[1]
  if #page[2] > 0 then deleted = deleted + redis.call('DEL', unpack(page[2])) end
until cursor == '0'
return deleted
