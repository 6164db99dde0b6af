// Waits until the channel "news" has a subscriber, and publishes one message to it.
//
//	go mod init publisher && go mod tidy && go run publisher.go
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/redis/go-redis/v9"
)

func main() {
	ctx := context.Background()
	client := redis.NewClient(&redis.Options{Addr: "127.0.0.1:" + cmp.Or(os.Getenv("REDIS_PORT"), "6379")})
	defer client.Close()

	// Redis keeps no message for a subscriber that comes later.
	for {
		subscribers, err := client.PubSubNumSub(ctx, "news").Result()
		if err != nil {
			log.Fatal(err)
		}
		if subscribers["news"] > 0 {
			break
		}
		time.Sleep(500 * time.Millisecond)
	}

	copies, err := client.Publish(ctx, "news", "hello from Go").Result()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("copies:", copies)
}
