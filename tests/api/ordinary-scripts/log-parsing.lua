-- Redis replies: 5555
local line = '10.0.0.7 - ann [12/Mar/2024:10:00:00] "GET /shop/cart?id=%d HTTP/1.1" %d 512'
local failures = 0
for i = 1, 50000 do
  local method, path, status = line:format(i, i % 9 == 0 and 500 or 200):match('"(%u+) (%S+) [^"]*" (%d+)')
  if method == 'GET' and path:find('/shop', 1, true) and tonumber(status) >= 500 then failures = failures + 1 end
end
return failures
