-- Redis replies: 19b085f1
local band, bxor, rshift = bit.band, bit.bxor, bit.rshift
local remainders = {}
for byte = 0, 255 do
  local crc = byte
  for _ = 1, 8 do crc = band(crc, 1) == 1 and bxor(rshift(crc, 1), 0xEDB88320) or rshift(crc, 1) end
  remainders[byte] = crc
end
local text, crc = string.rep('checksum', 80000), -1
for i = 1, #text do
  crc = bxor(rshift(crc, 8), remainders[band(bxor(crc, string.byte(text, i)), 255)])
end
return bit.tohex(bit.bnot(crc))
