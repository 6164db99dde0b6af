# Wrong: two buyers can both see the last ticket before either takes it.
import os

import redis

r = redis.Redis.from_url(os.environ["REDIS_URL"])
buyer = os.environ["RESPLAY_CLIENT"]

if int(r.get("stock")) > 0:
    r.decr("stock")
    r.rpush("buyers", buyer)
