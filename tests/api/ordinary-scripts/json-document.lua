-- Redis replies: 16660
local rows = {}
for i = 1, 5000 do
  rows[i] = { id = i, name = 'customer number ' .. i, tags = { 'new', 'mail' }, is_active = i % 3 == 0 }
end
local active = 0
for round = 1, 10 do
  for _, row in ipairs(cjson.decode(cjson.encode(rows))) do
    if row.is_active then active = active + 1 end
  end
end
return active
