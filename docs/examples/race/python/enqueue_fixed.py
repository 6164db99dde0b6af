# Fixed: SADD looks and adds in one step, and tells only one copy that the job is new.
import os

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])

if r.sadd("seen", "job") == 1:
    r.lpush("queue", "job")
