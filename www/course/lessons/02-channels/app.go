// go mod init app && go get github.com/gomodule/redigo/redis
// go run app.go
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/gomodule/redigo/redis"
)

func main() {
	client := connect()
	defer client.Close()
	fmt.Println("copies:", must(client.Do("PUBLISH", "news", "first")))

	listener := redis.PubSubConn{Conn: connect()}
	defer listener.Close()
	must(nil, listener.Subscribe("news"))
	for {
		switch event := listener.Receive().(type) {
		case redis.Subscription:
			fmt.Println("copies:", must(client.Do("PUBLISH", "news", "second")))
		case redis.Message:
			fmt.Println("heard:", string(event.Data))
			return
		case error:
			log.Fatal(event)
		}
	}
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
