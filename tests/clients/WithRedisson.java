// Redisson's objects, most of which are Lua scripts and pub/sub.

import java.time.Duration;
import java.util.List;
import java.util.concurrent.*;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.api.*;
import org.redisson.api.map.event.EntryCreatedListener;
import org.redisson.config.Config;
import org.redisson.config.Protocol;

public class WithRedisson {
    static final long LEASE_MS = 3000;

    static void show(String what, Object value) {
        System.out.println(what + ": " + value);
    }

    public static void main(String[] args) throws Exception {
        Config config = new Config().setLockWatchdogTimeout(LEASE_MS).setProtocol(Protocol.valueOf(args[0]));
        config.useSingleServer().setAddress("redis://127.0.0.1:" + System.getenv("REDIS_PORT")).setTimeout(60_000);
        RedissonClient redisson = Redisson.create(config);
        try {
            lock(redisson);
            topic(redisson);
            rateLimiter(redisson);
            others(redisson);
        } finally {
            redisson.shutdown(0, 10, TimeUnit.SECONDS);
        }
    }

    static void lock(RedissonClient redisson) throws Exception {
        RLock lock = redisson.getLock("door");
        lock.lock();
        lock.lock();
        show("held", lock.getHoldCount());
        lock.unlock();
        // Only the watchdog moves the deadline.
        RExpirable key = redisson.getBucket("door");
        long deadline = key.getExpireTime();
        while (key.getExpireTime() == deadline) Thread.sleep(20);
        show("renewed", key.getExpireTime() > deadline);

        show("another thread gets it", CompletableFuture.supplyAsync(lock::tryLock).get());
        var waiter = CompletableFuture.runAsync(() -> {
            lock.lock();
            lock.unlock();
        });
        while (redisson.getTopic("redisson_lock__channel:{door}").countSubscribers() == 0) Thread.sleep(5);
        lock.unlock();
        waiter.get();
        show("locked after the waiter", lock.isLocked());
    }

    static void topic(RedissonClient redisson) throws Exception {
        var heard = new LinkedBlockingQueue<String>();
        RTopic topic = redisson.getTopic("news");
        topic.addListener(String.class, (channel, message) -> heard.add(channel + " " + message));
        show("copies", topic.publish("hello"));
        show("heard", heard.take());
    }

    static void rateLimiter(RedissonClient redisson) {
        RRateLimiter limiter = redisson.getRateLimiter("calls");
        limiter.trySetRate(RateType.OVERALL, 3, Duration.ofHours(1));
        show("allowed", Stream.generate(limiter::tryAcquire).limit(5).toList());
        RRateLimiter quick = redisson.getRateLimiter("quick");
        quick.trySetRate(RateType.OVERALL, 2, Duration.ofMillis(100));
        quick.acquire(2);
        show("allowed after a wait", quick.tryAcquire(2, Duration.ofSeconds(60)));
    }

    static void others(RedissonClient redisson) throws Exception {
        RReadWriteLock shared = redisson.getReadWriteLock("book");
        shared.readLock().lock();
        show("writer beside a reader", CompletableFuture.supplyAsync(shared.writeLock()::tryLock).get());
        shared.readLock().unlock();
        RLock fair = redisson.getFairLock("turn");
        show("fair lock", fair.tryLock());
        fair.unlock();
        RSemaphore seats = redisson.getSemaphore("seats");
        seats.trySetPermits(2);
        show("seats", Stream.generate(seats::tryAcquire).limit(3).toList());

        // These scripts pack values with `struct`.
        RMapCache<String, String> cache = redisson.getMapCache("sessions");
        var created = new LinkedBlockingQueue<String>();
        cache.addListener((EntryCreatedListener<String, String>) event -> created.add(event.getValue()));
        cache.put("ann", "in", 1, TimeUnit.HOURS);
        show("cache", List.of(cache.get("ann"), created.take()));
        RBlockingQueue<String> jobs = redisson.getBlockingQueue("jobs");
        RFuture<String> taken = jobs.takeAsync();
        jobs.add("pack");
        show("taken", taken.get());
        RBloomFilter<String> seen = redisson.getBloomFilter("seen");
        seen.tryInit(1000, 0.01);
        seen.add("ann");
        show("bloom", List.of(seen.contains("ann"), seen.contains("bob")));
        RBatch batch = redisson.createBatch(BatchOptions.defaults().executionMode(BatchOptions.ExecutionMode.IN_MEMORY_ATOMIC));
        batch.getAtomicLong("visits").addAndGetAsync(2);
        batch.getAtomicLong("visits").incrementAndGetAsync();
        show("batch", batch.execute().getResponses());
    }
}
