return redis.call('LLEN', 'queue') == 1
