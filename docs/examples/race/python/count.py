# Wrong: two copies can read the same count, and then one update is lost.
import os

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])

count = int(r.get("counter"))
r.set("counter", count + 1)
