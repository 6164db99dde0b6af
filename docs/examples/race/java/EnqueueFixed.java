// Fixed: SADD looks and adds in one step, and tells only one copy that the job is new.
import java.net.URI;
import redis.clients.jedis.Jedis;

public class EnqueueFixed {
    public static void main(String[] args) {
        try (Jedis jedis = new Jedis(URI.create(System.getenv("REDIS_URL")))) {
            if (jedis.sadd("seen", "job") == 1) {
                jedis.lpush("queue", "job");
            }
        }
    }
}
