-- Redis replies: 4500
for i = 1, 30000 do redis.call('XADD', 'orders', i .. '-0', 'item', 'sku' .. i % 20, 'amount', i % 7) end
local totals = {}
for _, entry in ipairs(redis.call('XRANGE', 'orders', '-', '+')) do
  local fields = entry[2]
  totals[fields[2]] = (totals[fields[2]] or 0) + tonumber(fields[4])
end
return totals.sku7
