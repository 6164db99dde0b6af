-- Redis replies: 75900000
local calls = 0
local function note() calls = calls + 1 end
local function clamp(n, low, high)
  note()
  if n < low then return low elseif n > high then return high end
  return n
end
local sum = 0
for i = 1, 1500000 do sum = sum + clamp(i % 100, 10, 90) end
return sum + calls
