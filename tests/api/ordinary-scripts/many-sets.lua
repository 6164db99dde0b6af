-- Redis replies: 300000
for i = 1, 300000 do
  redis.call('SET', 'key:' .. i, i)
end
return redis.call('DBSIZE')
