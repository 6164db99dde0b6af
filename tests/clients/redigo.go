// Everyday work with redigo. Usage: go run redigo.go ADDRESS
package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/gomodule/redigo/redis"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	pool := &redis.Pool{MaxIdle: 4, MaxActive: 4, Wait: true, Dial: func() (redis.Conn, error) {
		return redis.Dial("tcp", os.Args[1], redis.DialDatabase(5))
	}}
	// The server has not seen this script, so the first EVALSHA fails and redigo falls back to EVAL.
	sell := redis.NewScript(1, `
		if tonumber(redis.call('GET', KEYS[1])) < 1 then return 0 end
		redis.call('DECR', KEYS[1])
		return redis.call('RPUSH', 'buyers', ARGV[1])`)

	conn := pool.Get()
	must(conn.Do("SET", "stock", 20))
	fmt.Println("cached before:", must(redis.Ints(conn.Do("SCRIPT", "EXISTS", sell.Hash()))))
	var buyers sync.WaitGroup
	for buyer := 0; buyer < 50; buyer++ {
		buyers.Add(1)
		go func(buyer int) {
			defer buyers.Done()
			conn := pool.Get()
			defer conn.Close()
			must(sell.Do(conn, "stock", buyer))
		}(buyer)
	}
	buyers.Wait()
	fmt.Println("cached after:", must(redis.Ints(conn.Do("SCRIPT", "EXISTS", sell.Hash()))))

	// To take a subscriber back, the pool unsubscribes it and reads up to the reply of an ECHO.
	subscriber := redis.PubSubConn{Conn: pool.Get()}
	subscriber.Subscribe("news")
	subscriber.Receive()
	must(conn.Do("PUBLISH", "news", "sold out"))
	fmt.Println("heard:", string(subscriber.Receive().(redis.Message).Data))
	subscriber.Close()

	reused := pool.Get()
	reused.Send("MULTI")
	reused.Send("GET", "stock")
	reused.Send("LLEN", "buyers")
	reused.Send("SELECT", 0)
	reused.Send("DBSIZE")
	replies := must(redis.Values(reused.Do("EXEC")))
	fmt.Printf("stock: %s, buyers: %d, keys in database 0: %d\n", replies[0], replies[1], replies[3])
}
