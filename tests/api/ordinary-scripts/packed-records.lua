-- Redis replies: 45150000000
local sum = 0
for i = 1, 300000 do
  local id, score = struct.unpack('>I4H', struct.pack('>I4H', i, i % 1000))
  sum = sum + id + score
end
return sum
