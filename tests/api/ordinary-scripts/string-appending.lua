-- Redis replies: 88894
local s = ''
for i = 1, 10000 do
  s = s .. 'item' .. i .. ','
end
return #s
