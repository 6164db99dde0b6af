// Wrong: two copies can both find the job unseen, and both queue it.
import java.net.URI;
import redis.clients.jedis.Jedis;

public class Enqueue {
    public static void main(String[] args) {
        try (Jedis jedis = new Jedis(URI.create(System.getenv("REDIS_URL")))) {
            if (!jedis.sismember("seen", "job")) {
                jedis.sadd("seen", "job");
                jedis.lpush("queue", "job");
            }
        }
    }
}
