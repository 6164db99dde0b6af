# pip install redis
# python3 app.py
import os
from concurrent.futures import ThreadPoolExecutor

import redis

client = redis.Redis("127.0.0.1", int(os.getenv("REDIS_PORT", 6379)), decode_responses=True)
add_once = client.register_script("""
if redis.call('SISMEMBER', KEYS[1], ARGV[1]) == 0 then
  redis.call('SADD', KEYS[1], ARGV[1])
  redis.call('RPUSH', KEYS[2], ARGV[1])
end
""")


def add_songs():
    for song in ["jazz", "folk", "soul"]:
        add_once(keys=["seen", "playlist"], args=[song])


client.delete("seen", "playlist")
with ThreadPoolExecutor(8) as pool:
    for worker in [pool.submit(add_songs) for _ in range(8)]:
        worker.result()
print("playlist:", *client.lrange("playlist", 0, -1))
