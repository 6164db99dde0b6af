-- Redis replies: 1911128
local lines = {}
for i = 1, 100000 do
  lines[#lines + 1] = string.format('%d,%s,%.2f', i, 'name', i / 7)
end
return #table.concat(lines, '\n')
