// Wrong: two buyers can both see the last ticket before either takes it.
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
	buyer := os.Getenv("RESPLAY_CLIENT")

	if must(rdb.Get(ctx, "stock").Int()) > 0 {
		must(rdb.Decr(ctx, "stock").Result())
		must(rdb.RPush(ctx, "buyers", buyer).Result())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
