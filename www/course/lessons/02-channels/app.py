# pip install redis
# python3 app.py
import os

import redis

client = redis.Redis("127.0.0.1", int(os.getenv("REDIS_PORT", 6379)), decode_responses=True)
print("copies:", client.publish("news", "first"))

with client.pubsub() as listener:
    listener.subscribe("news")
    for event in listener.listen():
        if event["type"] == "subscribe":
            print("copies:", client.publish("news", "second"))
        elif event["type"] == "message":
            print("heard:", event["data"])
            listener.unsubscribe()
