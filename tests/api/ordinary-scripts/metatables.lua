-- Redis replies: 2375000
local Account = {}
Account.__index = Account
function Account.new(balance) return setmetatable({ balance = balance }, Account) end
function Account:deposit(amount) self.balance = self.balance + amount end
Account.__add = function(a, b) return Account.new(a.balance + b.balance) end
local total = Account.new(0)
for i = 1, 250000 do
  local account = Account.new(i % 10)
  account:deposit(5)
  total = total + account
end
return total.balance
