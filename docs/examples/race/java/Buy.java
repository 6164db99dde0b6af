// Wrong: two buyers can both see the last ticket before either takes it.
import java.net.URI;
import redis.clients.jedis.Jedis;

public class Buy {
    public static void main(String[] args) {
        String buyer = System.getenv("RESPLAY_CLIENT");
        try (Jedis jedis = new Jedis(URI.create(System.getenv("REDIS_URL")))) {
            if (Long.parseLong(jedis.get("stock")) > 0) {
                jedis.decr("stock");
                jedis.rpush("buyers", buyer);
            }
        }
    }
}
