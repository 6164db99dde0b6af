-- Redis replies: player9500
local players = {}
for i = 1, 40000 do players[i] = { name = 'player' .. i, score = i * 7919 % 1000 } end
table.sort(players, function(a, b)
  if a.score ~= b.score then return a.score > b.score end
  return a.name < b.name
end)
return players[20000].name
