-- Redis replies: 520000
local text, vowels = string.rep('a script that reads one letter at a time ', 40000), 0
for i = 1, #text do
  local char = text:sub(i, i)
  if char == 'a' or char == 'e' or char == 'i' or char == 'o' then vowels = vowels + 1 end
end
return vowels
