# Fixed: a script looks at the stock and takes the ticket in one step.
import os

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])
buyer = os.environ["RESPLAY_CLIENT"]

buy = r.register_script("""
if tonumber(redis.call('GET', KEYS[1])) <= 0 then return 0 end
redis.call('DECR', KEYS[1])
redis.call('RPUSH', KEYS[2], ARGV[1])
return 1
""")
buy(keys=["stock", "buyers"], args=[buyer])
