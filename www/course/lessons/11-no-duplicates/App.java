// jbang App.java
//DEPS redis.clients:jedis:8.0.2
import java.util.List;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;

public class App {
    static final String ADD_ONCE = """
        if redis.call('SISMEMBER', KEYS[1], ARGV[1]) == 0 then
          redis.call('SADD', KEYS[1], ARGV[1])
          redis.call('RPUSH', KEYS[2], ARGV[1])
        end""";

    public static void main(String[] args) {
        int port = Integer.parseInt(System.getenv().getOrDefault("REDIS_PORT", "6379"));
        try (Jedis client = new Jedis("127.0.0.1", port)) {
            client.del("seen", "playlist");
            IntStream.range(0, 8).parallel().forEach(worker -> {
                try (Jedis own = new Jedis("127.0.0.1", port)) {
                    for (String song : List.of("jazz", "folk", "soul")) {
                        own.eval(ADD_ONCE, 2, "seen", "playlist", song);
                    }
                }
            });
            System.out.println("playlist: " + String.join(" ", client.lrange("playlist", 0, -1)));
        }
    }
}
