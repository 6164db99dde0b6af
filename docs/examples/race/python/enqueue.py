# Wrong: two copies can both find the job unseen, and both queue it.
import os

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])

if not r.sismember("seen", "job"):
    r.sadd("seen", "job")
    r.lpush("queue", "job")
