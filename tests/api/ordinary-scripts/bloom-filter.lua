-- Redis replies: 19998
local fresh = 0
for i = 1, 25000 do
  local digest, was_known = redis.sha1hex('visitor' .. i % 20000), true
  for at = 1, 17, 8 do
    local place = bit.band(tonumber(digest:sub(at, at + 6), 16), 0xFFFFF)
    if redis.call('SETBIT', 'seen', place, 1) == 0 then was_known = false end
  end
  if not was_known then fresh = fresh + 1 end
end
return fresh
