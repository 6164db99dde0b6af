"""Everyday work with redis-py. Usage: python3 redis_py.py PORT PROTOCOL"""

import sys
from concurrent.futures import ThreadPoolExecutor

import redis

port, protocol = map(int, sys.argv[1:])
client = redis.Redis("127.0.0.1", port, db=1, protocol=protocol, client_name="py", decode_responses=True)

assert client.info()["redis_version"].startswith("8.8")
assert client.client_info()["name"] == "py"

with client.pipeline(transaction=False) as pipeline:
    for n in range(1000):
        pipeline.set(f"key:{n}", n, ex=600)
    assert all(pipeline.execute())
assert len(set(client.scan_iter("key:*"))) == 1000
assert client.info("keyspace")["db1"]["expires"] == 1000

client.hset("user", mapping={"name": "小明", "age": 9})
assert client.hgetall("user") == {"name": "小明", "age": "9"}
client.zadd("board", {"ann": 1.5})
assert [tuple(pair) for pair in client.zrange("board", 0, -1, withscores=True)] == [("ann", 1.5)]


def add_with_watch(pipeline):
    value = int(pipeline.get("watched") or 0)
    pipeline.multi()
    pipeline.set("watched", value + 1)


def add_both_ways(_):
    client.transaction(add_with_watch, "watched")
    with client.lock("lock", timeout=60, sleep=0.005):
        client.set("locked", int(client.get("locked") or 0) + 1)


with ThreadPoolExecutor(4) as threads:
    list(threads.map(add_both_ways, range(40)))
    assert client.mget("watched", "locked") == ["40", "40"]

    popped = threads.submit(client.blpop, "jobs")
    client.rpush("jobs", "a")
    assert list(popped.result()) == ["jobs", "a"]

total = client.register_script("local order = cjson.decode(ARGV[1]) return order.price * order.count")
assert total(args=['{"price": 3, "count": 4}']) == 12

with client.pubsub() as subscriber:
    subscriber.psubscribe("news.*")
    assert subscriber.get_message(timeout=60)["type"] == "psubscribe"
    assert client.publish("news.eu", "hi") == 1
    message = subscriber.get_message(timeout=60)
    assert message == {"type": "pmessage", "pattern": "news.*", "channel": "news.eu", "data": "hi"}

print("done")
