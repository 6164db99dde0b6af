# pip install redis
# python3 app.py
import os

import redis

client = redis.Redis("127.0.0.1", int(os.getenv("REDIS_PORT", 6379)))
multiply = client.register_script("""
local n = redis.call('GET', KEYS[1]) * ARGV[1]
redis.call('SET', KEYS[1], n)
return n
""")

client.set("price", 7)
print("price:", multiply(keys=["price"], args=[6]))
client.script_flush()
print("price:", multiply(keys=["price"], args=[2]))
