return redis.call('GET', 'counter') == '3'
