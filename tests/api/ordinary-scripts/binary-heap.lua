-- Redis replies: 4000235975
local heap, size = {}, 0
local function push(value)
  size = size + 1
  local at = size
  while at > 1 and heap[math.floor(at / 2)] > value do
    heap[at], at = heap[math.floor(at / 2)], math.floor(at / 2)
  end
  heap[at] = value
end
local function pop()
  local least, last, at = heap[1], heap[size], 1
  size = size - 1
  while at * 2 <= size do
    local child = at * 2
    if child < size and heap[child + 1] < heap[child] then child = child + 1 end
    if last <= heap[child] then break end
    heap[at], at = heap[child], child
  end
  heap[at] = last
  return least
end
for i = 1, 80000 do push(i * 7919 % 100003) end
local sum = 0
for i = 1, 80000 do sum = sum + pop() * (i % 3) end
return sum
