-- Redis replies: 5950000
local function parse(text)
  return assert(tonumber(text), 'not a number')
end
local inputs, sum = { '12', '7.5', 'many', '40' }, 0
for i = 1, 400000 do
  local is_good, number = pcall(parse, inputs[i % 4 + 1])
  if is_good then sum = sum + number end
end
return sum
