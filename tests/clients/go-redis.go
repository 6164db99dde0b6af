// Everyday work with go-redis. Its argument is the protocol: RESP2 or RESP3.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	client := redis.NewClient(&redis.Options{
		Addr:        "127.0.0.1:" + os.Getenv("REDIS_PORT"),
		Protocol:    map[string]int{"RESP2": 2, "RESP3": 3}[os.Args[1]],
		ClientName:  "shop",
		DB:          3,
		PoolSize:    4,
		ReadTimeout: time.Minute,
	})
	defer client.Close()
	types(client)
	transactions(client)
	channels(client)
	reports(client)
}

func types(client *redis.Client) {
	pipe := client.Pipeline()
	pipe.HSet(ctx, "pet", "name", "Rex")
	pipe.ZAdd(ctx, "scores", redis.Z{Score: 1.5, Member: "ann"})
	pet, scores := pipe.HGetAll(ctx, "pet"), pipe.ZRangeWithScores(ctx, "scores", 0, -1)
	must(pipe.Exec(ctx))
	fmt.Println("pipeline:", pet.Val(), scores.Val())
	fmt.Println("missing:", client.Get(ctx, "none").Err())
	fmt.Println("popped:", *must(client.BZPopMin(ctx, time.Second, "scores").Result()))
	// The server has not seen this script, so EVALSHA fails and go-redis falls back to EVAL.
	fmt.Println("script:", must(redis.NewScript("return {KEYS[1], 2 * ARGV[1]}").Run(ctx, client, []string{"k"}, 21).Result()))

	must(client.XGroupCreateMkStream(ctx, "orders", "packers", "0").Result())
	must(client.XAdd(ctx, &redis.XAddArgs{Stream: "orders", ID: "1-0", Values: []string{"item", "tea"}}).Result())
	read := &redis.XReadGroupArgs{Group: "packers", Consumer: "ann", Streams: []string{"orders", ">"}}
	fmt.Println("group:", must(client.XReadGroup(ctx, read).Result())[0].Messages[0].Values)
}

// Eight buyers race, and each tries again when its WATCH breaks.
func transactions(client *redis.Client) {
	must(client.Set(ctx, "stock", 20, 0).Result())
	buy := func(tx *redis.Tx) error {
		stock := must(tx.Get(ctx, "stock").Int())
		_, err := tx.TxPipelined(ctx, func(pipe redis.Pipeliner) error { return pipe.Set(ctx, "stock", stock-1, 0).Err() })
		return err
	}
	var buyers sync.WaitGroup
	for range 8 {
		buyers.Go(func() {
			for errors.Is(client.Watch(ctx, buy, "stock"), redis.TxFailedErr) {
			}
		})
	}
	buyers.Wait()
	fmt.Println("stock:", client.Get(ctx, "stock").Val())
}

func channels(client *redis.Client) {
	subscriber := client.PSubscribe(ctx, "n*")
	defer subscriber.Close()
	fmt.Println("subscribed:", must(subscriber.Receive(ctx)))
	must(0, subscriber.Ping(ctx, "alive"))
	fmt.Println("pinged:", must(subscriber.Receive(ctx)))
	must(client.Publish(ctx, "news", "hello").Result())
	fmt.Println("heard:", <-subscriber.Channel())
}

// go-redis reads these replies into structs, and fails on a field or a length that it does not expect.
func reports(client *redis.Client) {
	own := must(client.ClientInfo(ctx).Result())
	fmt.Println("client:", own.Name, own.DB)
	fmt.Println("command:", must(client.Command(ctx).Result())["get"].Arity)
	fmt.Println("stream:", must(client.XInfoStream(ctx, "orders").Result()).Length,
		must(client.XInfoStreamFull(ctx, "orders", 10).Result()).Groups[0].PelCount,
		must(client.XInfoGroups(ctx, "orders").Result())[0].Pending,
		must(client.XInfoConsumers(ctx, "orders", "packers").Result())[0].Name)
	must(client.FunctionLoad(ctx, "#!lua name=shop\nredis.register_function('one', function() return 1 end)").Result())
	fmt.Println("functions:", must(client.FunctionList(ctx, redis.FunctionListQuery{}).Result())[0].Functions[0].Name,
		must(client.FunctionStats(ctx).Result()).Engines)
	must(client.ConfigSet(ctx, "slowlog-log-slower-than", "0").Result())
	must(client.Echo(ctx, "slow").Result())
	fmt.Println("slow log:", must(client.SlowLogGet(ctx, 1).Result())[0].Args)
	fmt.Println("role:", must(client.InfoMap(ctx).Result())["Replication"]["role"])
}
