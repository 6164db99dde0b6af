# Gives frontrun the lost update that `resplay race` is timed on, against the Redis at REDIS_URL.
# Usage: frontrun_race.py PROGRAM thread|process
import os
import sys

import frontrun
import redis

CLIENTS = 3


def connect():
    return redis.Redis.from_url(os.environ["REDIS_URL"])


def set_up():
    connect().set("counter", 0)


if __name__ == "__main__":
    path, execution = sys.argv[1:]
    with open(path) as file:
        program = compile(file.read(), path, "exec")
    result = frontrun.explore(
        setup=set_up,
        workers=lambda state: exec(program, {}),
        count=CLIENTS,
        invariant=lambda state: int(connect().get("counter")) == CLIENTS,
        execution=execution,
        # In threads it otherwise goes on to play the bad schedule ten more times.
        **({"reproduce_on_failure": 0} if execution == "thread" else {}),
    )
    print("holds" if result.property_holds else "broken")
