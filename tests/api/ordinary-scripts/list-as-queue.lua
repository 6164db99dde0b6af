-- Redis replies: 1240044900
local recent, sum = {}, 0
for i = 1, 50000 do
  table.insert(recent, i)
  if #recent > 200 then sum = sum + table.remove(recent, 1) end
end
return sum
