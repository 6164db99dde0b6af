-- Redis replies: 1250175000
local sum = 0
for i = 1, 50000 do
  local job = cmsgpack.unpack(cmsgpack.pack({ id = i, queue = 'mail', arguments = { i, 'welcome', true } }))
  sum = sum + job.id + #job.arguments
end
return sum
