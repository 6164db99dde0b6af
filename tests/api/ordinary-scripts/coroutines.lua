-- Redis replies: 500000500000
local function range(last)
  return coroutine.wrap(function()
    for i = 1, last do coroutine.yield(i) end
  end)
end
local sum = 0
for n in range(1000000) do sum = sum + n end
return sum
