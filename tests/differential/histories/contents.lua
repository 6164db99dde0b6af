-- All that a server holds, in a form that does not depend on the order of its hash tables.
local function sorted(list)
  table.sort(list)
  return list
end

local read = {
  string = function(key) return redis.call('GET', key) end,
  list = function(key) return redis.call('LRANGE', key, 0, -1) end,
  set = function(key) return sorted(redis.call('SMEMBERS', key)) end,
}

-- Only the large encoding keeps the sign of a zero.
function read.zset(key)
  local items = redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
  for at = 2, #items, 2 do
    if items[at] == '-0' then items[at] = '0' end
  end
  return items
end

function read.hash(key)
  local fields = {}
  for at, name in ipairs(sorted(redis.call('HKEYS', key))) do
    fields[at] = { name, redis.call('HGET', key, name), redis.call('HPEXPIRETIME', key, 'FIELDS', 1, name) }
  end
  return fields
end

function read.stream(key)
  local groups = {}
  for at, group in ipairs(redis.call('XINFO', 'GROUPS', key)) do
    local pending = redis.call('XPENDING', key, group[2], '-', '+', 100000)
    for _, entry in ipairs(pending) do
      -- Reading an entry again changes its idle time and its count, and Redis tells no replica.
      entry[3], entry[4] = nil, nil
    end
    -- Not the consumers: Redis tells no replica of one that XCLAIM made and gave nothing.
    groups[at] = { group[2], group[8], pending }
  end
  return { redis.call('XRANGE', key, '-', '+'), groups }
end

local all = {}
for db = 0, 15 do
  redis.call('SELECT', db)
  for _, key in ipairs(sorted(redis.call('KEYS', '*'))) do
    all[#all + 1] = { db, key, redis.call('PEXPIRETIME', key), read[redis.call('TYPE', key).ok](key) }
  end
end
return all
