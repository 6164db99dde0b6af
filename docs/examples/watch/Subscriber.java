// jbang Subscriber.java
//DEPS redis.clients:jedis:8.0.2
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;

/** Prints each message on the channel "news", until it is stopped. */
public class Subscriber {
    public static void main(String[] args) {
        int port = Integer.parseInt(System.getenv().getOrDefault("REDIS_PORT", "6379"));
        // Only with a configuration does Jedis tell the server which library it is.
        var config = DefaultJedisClientConfig.builder().serverDefaultProtocol().build();
        try (Jedis client = new Jedis("127.0.0.1", port, config)) {
            client.subscribe(new JedisPubSub() {
                @Override
                public void onMessage(String channel, String message) {
                    System.out.println(channel + ": " + message);
                }
            }, "news");
        }
    }
}
