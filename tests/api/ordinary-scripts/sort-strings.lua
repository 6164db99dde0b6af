-- Redis replies: user:54996
local names = {}
for i = 1, 100000 do names[i] = 'user:' .. i * 7919 % 100003 end
table.sort(names)
return names[50000]
