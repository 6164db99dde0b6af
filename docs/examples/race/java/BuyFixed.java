// Fixed: a script looks at the stock and takes the ticket in one step.
import java.net.URI;
import redis.clients.jedis.Jedis;

public class BuyFixed {
    static final String BUY = """
        if tonumber(redis.call('GET', KEYS[1])) <= 0 then return 0 end
        redis.call('DECR', KEYS[1])
        redis.call('RPUSH', KEYS[2], ARGV[1])
        return 1
        """;

    public static void main(String[] args) {
        String buyer = System.getenv("RESPLAY_CLIENT");
        try (Jedis jedis = new Jedis(URI.create(System.getenv("REDIS_URL")))) {
            jedis.eval(BUY, 2, "stock", "buyers", buyer);
        }
    }
}
