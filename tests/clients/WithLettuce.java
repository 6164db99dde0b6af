// Everyday work with Lettuce. Its argument is the protocol: RESP2 or RESP3.

import io.lettuce.core.*;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.models.command.CommandDetailParser;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;

public class WithLettuce {
    static void show(String what, Object value) {
        System.out.println(what + ": " + value);
    }

    public static void main(String[] args) throws Exception {
        int port = Integer.parseInt(System.getenv("REDIS_PORT"));
        RedisClient client = RedisClient.create("redis://127.0.0.1:" + port + "/2?clientName=shop");
        client.setOptions(ClientOptions.builder().protocolVersion(ProtocolVersion.valueOf(args[0])).build());
        try (client; var one = client.connect(); var other = client.connect()) {
            types(one);
            transactions(one.sync(), other.sync());
            channels(client, one.sync());
            reconnecting(one.sync(), other.sync());
        }
    }

    static void types(StatefulRedisConnection<String, String> connection) throws Exception {
        var counts = IntStream.range(0, 500).mapToObj(n -> connection.async().incr("visits")).toList();
        show("pipelined", counts.get(499).get());
        RedisCommands<String, String> redis = connection.sync();
        redis.zadd("scores", 1.5, "ann");
        redis.hset("pet", Map.of("name", "Rex"));
        show("typed", List.of(redis.zrangeWithScores("scores", 0, -1), redis.hgetall("pet"), redis.mget("visits", "none"), redis.configGet("databases")));
        show("scan", ScanIterator.scan(redis, ScanArgs.Builder.limit(1)).stream().distinct().sorted().toList());
        redis.xadd("orders", new XAddArgs().id("1-0"), "item", "tea");
        redis.xgroupCreate(XReadArgs.StreamOffset.from("orders", "0"), "packers");
        show("group", redis.xreadgroup(Consumer.from("packers", "ann"), XReadArgs.StreamOffset.lastConsumed("orders")).get(0).getBody());
        show("claimed", redis.xautoclaim("orders", XAutoClaimArgs.Builder.xautoclaim(Consumer.from("packers", "bob"), 0, "0")).getMessages().size());
        show("script", redis.<List<Object>>eval("return {KEYS[1], 7, {'x'}}", ScriptOutputType.MULTI, "k"));
        show("reactive", connection.reactive().zrange("scores", 0, -1).collectList().block());
        // Lettuce's command interfaces are checked against this table.
        show("command", CommandDetailParser.parse(redis.command()).stream().filter(row -> row.getName().equals("get")).map(row -> row.getArity()).toList());
    }

    static void transactions(RedisCommands<String, String> one, RedisCommands<String, String> other) {
        for (boolean isDisturbed : List.of(true, false)) {
            one.watch("stock");
            if (isDisturbed) other.set("stock", "5");
            one.multi();
            one.decr("stock");
            one.hgetall("pet");
            TransactionResult result = one.exec();
            show("exec", result.wasDiscarded() ? "discarded" : result.stream().toList());
        }
    }

    static void channels(RedisClient client, RedisCommands<String, String> publisher) throws Exception {
        var heard = new LinkedBlockingQueue<String>();
        try (var subscriber = client.connectPubSub()) {
            subscriber.addListener(new RedisPubSubAdapter<>() {
                public void subscribed(String channel, long count) { heard.add("subscribed to " + channel); }
                public void message(String channel, String message) { heard.add(message); }
            });
            long id = subscriber.sync().clientId();
            subscriber.sync().subscribe("news");
            publisher.publish("news", "first");
            show("heard", List.of(heard.take(), heard.take()));
            publisher.clientKill(KillArgs.Builder.id(id));
            show("dropped, then", heard.take());
            publisher.publish("news", "second");
            show("heard", heard.take());
        }
    }

    static void reconnecting(RedisCommands<String, String> one, RedisCommands<String, String> other) throws Exception {
        other.clientKill(KillArgs.Builder.id(one.clientId()));
        // A command that is written while the socket closes may fail, so wait for the new connection's handshake.
        while (other.clientList().lines().filter(line -> line.contains(" db=2 ")).count() != 2) Thread.sleep(5);
        show("reconnected", one.clientGetname() + " " + one.get("stock"));
    }
}
