// go mod init app && go get github.com/gomodule/redigo/redis
// go run app.go
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/gomodule/redigo/redis"
)

var multiply = redis.NewScript(1, `
local n = redis.call('GET', KEYS[1]) * ARGV[1]
redis.call('SET', KEYS[1], n)
return n`)

func main() {
	client := connect()
	defer client.Close()

	must(client.Do("SET", "price", 7))
	fmt.Println("price:", must(multiply.Do(client, "price", 6)))
	must(client.Do("SCRIPT", "FLUSH"))
	fmt.Println("price:", must(multiply.Do(client, "price", 2)))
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
