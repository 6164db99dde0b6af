// go mod init app && go get github.com/gomodule/redigo/redis
// go run app.go
package main

import (
	"fmt"
	"log"
	"os"
	"strings"
	"sync"

	"github.com/gomodule/redigo/redis"
)

var addOnce = redis.NewScript(2, `
if redis.call('SISMEMBER', KEYS[1], ARGV[1]) == 0 then
  redis.call('SADD', KEYS[1], ARGV[1])
  redis.call('RPUSH', KEYS[2], ARGV[1])
end`)

func main() {
	client := connect()
	defer client.Close()
	must(client.Do("DEL", "seen", "playlist"))

	var workers sync.WaitGroup
	for i := 0; i < 8; i++ {
		workers.Add(1)
		go func() {
			defer workers.Done()
			own := connect()
			defer own.Close()
			for _, song := range []string{"jazz", "folk", "soul"} {
				must(addOnce.Do(own, "seen", "playlist", song))
			}
		}()
	}
	workers.Wait()

	songs, err := redis.Strings(client.Do("LRANGE", "playlist", 0, -1))
	must(songs, err)
	fmt.Println("playlist:", strings.Join(songs, " "))
}

func connect() redis.Conn {
	port := os.Getenv("REDIS_PORT")
	if port == "" {
		port = "6379"
	}
	return must(redis.Dial("tcp", "127.0.0.1:"+port)).(redis.Conn)
}

func must(value interface{}, err error) interface{} {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
