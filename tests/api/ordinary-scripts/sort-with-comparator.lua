-- Redis replies: 1077349481
local numbers, seed = {}, 1
for i = 1, 100000 do
  seed = seed * 16807 % 2147483647
  numbers[i] = seed
end
table.sort(numbers, function(a, b) return a > b end)
return numbers[50000]
