-- Redis replies: 2340558085
local s, hash = string.rep('0123456789abcdef', 65536), 5381
for i = 1, #s do
  hash = (hash * 33 + s:byte(i)) % 4294967296
end
return hash
