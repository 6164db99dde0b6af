-- Redis replies: 1980000
local values, length = { name = 'Ann Lee', city = 'Oslo', total = '12.50' }, 0
for i = 1, 30000 do
  local text = ('Dear ${name}, ${total} is on its way to ${city}.'):gsub('%${(%w+)}', values)
  length = length + #text:gsub('[^%w]', function(char) return string.format('%%%02X', char:byte()) end)
end
return length
