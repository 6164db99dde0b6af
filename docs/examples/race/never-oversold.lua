-- The last ticket has one buyer.
return redis.call('GET', 'stock') == '0' and redis.call('LLEN', 'buyers') == 1
