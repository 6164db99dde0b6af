// Fixed: SADD looks and adds in one step, and tells only one copy that the job is new.
package main

import (
	"context"
	"log"
	"os"

	"github.com/redis/go-redis/v9"
)

func main() {
	ctx := context.Background()
	rdb := redis.NewClient(must(redis.ParseURL(os.Getenv("REDIS_URL"))))

	if must(rdb.SAdd(ctx, "seen", "job").Result()) == 1 {
		must(rdb.LPush(ctx, "queue", "job").Result())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
