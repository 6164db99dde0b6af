-- Redis replies: 120000
local text, counts = string.rep('The quick brown fox jumps over the lazy dog and the cat. ', 40000), {}
for word in text:lower():gmatch('%a+') do
  counts[word] = (counts[word] or 0) + 1
end
return counts.the
