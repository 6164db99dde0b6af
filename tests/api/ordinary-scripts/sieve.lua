-- Redis replies: 114155
local is_composite, primes = {}, 0
for n = 1, 1500000 do is_composite[n] = false end
for n = 2, 1500000 do
  if not is_composite[n] then
    primes = primes + 1
    for multiple = n * n, 1500000, n do is_composite[multiple] = true end
  end
end
return primes
