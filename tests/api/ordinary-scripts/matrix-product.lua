-- Redis replies: 2475
local size, a, product = 150, {}, {}
for i = 1, size do
  a[i] = {}
  for j = 1, size do a[i][j] = (i + j) % 10 end
end
for i = 1, size do
  product[i] = {}
  for j = 1, size do
    local sum = 0
    for k = 1, size do sum = sum + a[i][k] * a[k][j] end
    product[i][j] = sum
  end
end
return product[7][11]
