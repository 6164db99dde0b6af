// Wrong: two copies can both find the job unseen, and both queue it.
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

	if !must(rdb.SIsMember(ctx, "seen", "job").Result()) {
		must(rdb.SAdd(ctx, "seen", "job").Result())
		must(rdb.LPush(ctx, "queue", "job").Result())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
