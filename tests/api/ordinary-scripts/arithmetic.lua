-- Redis replies: 29999997
local sum = 0
for i = 1, 10000000 do sum = sum + i % 7 end
return sum
