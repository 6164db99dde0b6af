-- Redis replies: 0
local heard = 0
for i = 1, 150000 do
  heard = heard + redis.call('PUBLISH', 'room:' .. i % 10, 'message ' .. i)
end
return heard
