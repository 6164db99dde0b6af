// Fixed: a script looks at the stock and takes the ticket in one step.
package main

import (
	"context"
	"log"
	"os"

	"github.com/redis/go-redis/v9"
)

var buy = redis.NewScript(`
if tonumber(redis.call('GET', KEYS[1])) <= 0 then return 0 end
redis.call('DECR', KEYS[1])
redis.call('RPUSH', KEYS[2], ARGV[1])
return 1
`)

func main() {
	ctx := context.Background()
	rdb := redis.NewClient(must(redis.ParseURL(os.Getenv("REDIS_URL"))))
	buyer := os.Getenv("RESPLAY_CLIENT")

	must(buy.Run(ctx, rdb, []string{"stock", "buyers"}, buyer).Result())
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
