// Everyday work with Jedis. Its argument is the protocol: RESP2 or RESP3.

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import redis.clients.jedis.*;
import redis.clients.jedis.csc.CacheConfig;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.params.*;

public class WithJedis {
    static HostAndPort address = new HostAndPort("127.0.0.1", Integer.parseInt(System.getenv("REDIS_PORT")));
    static JedisClientConfig config;

    static void show(String what, Object value) {
        System.out.println(what + ": " + value);
    }

    public static void main(String[] args) throws Exception {
        config = DefaultJedisClientConfig.builder().protocol(RedisProtocol.valueOf(args[0]))
            .clientName("shop").database(1).timeoutMillis(60_000).build();
        try (RedisClient pool = RedisClient.builder().hostAndPort(address).clientConfig(config).build();
             Jedis one = new Jedis(address, config)) {
            types(pool);
            transactions(one, pool);
            scripts(pool);
            waiting(pool);
            channels(pool);
            show("connection", one.clientGetname() + " " + one.clientInfo().contains("lib-name=jedis"));
            if (config.getRedisProtocol() == RedisProtocol.RESP3) cache(pool);
        }
    }

    static void types(RedisClient pool) {
        try (AbstractPipeline pipeline = pool.pipelined()) {
            pipeline.set("city", "台北", SetParams.setParams().nx().ex(1000));
            pipeline.hset("pet", Map.of("name", "Rex"));
            pipeline.zadd("scores", Map.of("ann", 1.5, "bob", 2.0));
            var replies = List.of(pipeline.strlen("city"), pipeline.hgetAll("pet"), pipeline.hexpire("pet", 1000, "name", "age"),
                pipeline.zrangeWithScores("scores", 0, -1), pipeline.zpopmax("scores"), pipeline.incrByFloat("price", 0.1));
            pipeline.sync();
            show("pipeline", replies.stream().map(Response::get).toList());
        }
        show("scan", pool.scan("0", new ScanParams().match("p*").count(100)).getResult().stream().sorted().toList());
        pool.xgroupCreate("orders", "packers", new StreamEntryID(), true);
        pool.xadd("orders", new StreamEntryID(1, 0), Map.of("item", "tea"));
        show("group", pool.xreadGroup("packers", "ann", new XReadGroupParams(), Map.of("orders", StreamEntryID.XREADGROUP_UNDELIVERED_ENTRY)));
        show("pending", pool.xpending("orders", "packers").getConsumerMessageCount() + " of " + pool.xinfoStreamFull("orders").getLength());
    }

    static void transactions(Jedis one, RedisClient other) {
        for (boolean isDisturbed : List.of(true, false)) {
            one.watch("stock");
            if (isDisturbed) other.set("stock", "5");
            Transaction transaction = one.multi();
            transaction.decr("stock");
            transaction.get("stock");
            show("exec", transaction.exec());
        }
    }

    static void scripts(RedisClient pool) {
        show("script", pool.evalsha(pool.scriptLoad("return {KEYS[1], 3.9, {ARGV[1]}}"), List.of("k"), List.of("a")));
        pool.functionLoad("#!lua name=shop\nredis.register_function('twice', function(_, args) return 2 * args[1] end)");
        show("function", pool.fcall("twice", List.of(), List.of("21")) + " from " + pool.functionList().get(0).getLibraryName());
        try {
            pool.lpush("city", "x");
        } catch (JedisDataException refused) {
            show("error", refused.getMessage());
        }
    }

    static void waiting(RedisClient pool) throws Exception {
        show("timeout", pool.blpop(0.01, "jobs"));
        var taken = CompletableFuture.supplyAsync(() -> pool.blpop(0, "jobs"));
        while (!pool.info("clients").contains("blocked_clients:1")) Thread.sleep(5);
        pool.rpush("jobs", "pack");
        show("woken", taken.get());
    }

    // Jedis leaves its loop when the count of subscriptions falls to 0, and the pool takes the connection back.
    static void channels(RedisClient pool) {
        pool.subscribe(new JedisPubSub() {
            public void onSubscribe(String channel, int count) { psubscribe("n*"); }
            public void onPSubscribe(String pattern, int count) { show("copies", pool.publish("news", "hi")); }
            public void onMessage(String channel, String message) { show("message", channel + " " + message); }
            public void onPMessage(String pattern, String channel, String message) { ping(pattern); }
            public void onPong(String pattern) { show("pong", pattern); unsubscribe(); }
            public void onUnsubscribe(String channel, int count) { show("left", count); punsubscribe(); }
        }, "news");
        show("after", pool.get("stock"));
    }

    static void cache(RedisClient writer) throws Exception {
        var cache = CacheConfig.builder().maxSize(10).build();
        try (RedisClient reader = RedisClient.builder().hostAndPort(address).clientConfig(config).cacheConfig(cache).build()) {
            reader.get("stock");
            show("cached", reader.get("stock") + ", hits " + reader.getCache().getStats().getHitCount());
            writer.set("stock", "9");
            while (!reader.get("stock").equals("9")) Thread.sleep(5);
            show("invalidated", reader.getCache().getStats().getInvalidationCount());
        }
    }
}
