// jbang App.java
//DEPS redis.clients:jedis:8.0.2
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisNoScriptException;

public class App {
    static final String MULTIPLY = """
        local n = redis.call('GET', KEYS[1]) * ARGV[1]
        redis.call('SET', KEYS[1], n)
        return n""";

    static Object multiply(Jedis client, String sha, String key, String factor) {
        try {
            return client.evalsha(sha, 1, key, factor);
        } catch (JedisNoScriptException notCached) {
            return client.eval(MULTIPLY, 1, key, factor);
        }
    }

    public static void main(String[] args) {
        int port = Integer.parseInt(System.getenv().getOrDefault("REDIS_PORT", "6379"));
        try (Jedis client = new Jedis("127.0.0.1", port)) {
            String sha = client.scriptLoad(MULTIPLY);
            client.set("price", "7");
            System.out.println("price: " + multiply(client, sha, "price", "6"));
            client.scriptFlush();
            System.out.println("price: " + multiply(client, sha, "price", "2"));
        }
    }
}
