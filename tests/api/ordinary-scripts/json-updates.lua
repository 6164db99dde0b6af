-- Redis replies: 40000
redis.call('SET', 'cart', cjson.encode({ owner = 'ann', visits = 0, items = { { sku = 'a1', price = 9.5 }, { sku = 'b2', price = 20 } } }))
for i = 1, 20000 do
  local cart = cjson.decode(redis.call('GET', 'cart'))
  cart.visits = cart.visits + #cart.items
  redis.call('SET', 'cart', cjson.encode(cart))
end
return cjson.decode(redis.call('GET', 'cart')).visits
