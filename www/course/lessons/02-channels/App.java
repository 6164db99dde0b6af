// jbang App.java
//DEPS redis.clients:jedis:8.0.2
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;

public class App {
    public static void main(String[] args) {
        int port = Integer.parseInt(System.getenv().getOrDefault("REDIS_PORT", "6379"));
        try (Jedis client = new Jedis("127.0.0.1", port); Jedis listener = new Jedis("127.0.0.1", port)) {
            System.out.println("copies: " + client.publish("news", "first"));

            listener.subscribe(new JedisPubSub() {
                @Override
                public void onSubscribe(String channel, int subscriptions) {
                    System.out.println("copies: " + client.publish("news", "second"));
                }

                @Override
                public void onMessage(String channel, String message) {
                    System.out.println("heard: " + message);
                    unsubscribe();
                }
            }, "news");
        }
    }
}
