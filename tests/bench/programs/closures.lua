-- Stresses closures over collections: orders are filtered, mapped, sorted and folded by lambdas.
local function show(n) print(string.format("%d", n)) end

local state = 20240229

local function below(n)
  state = state * 48271 % 2147483647
  return state % n
end

local function filter(list, accepts)
  local kept, count = {}, 0
  for i = 1, #list do
    if accepts(list[i]) then
      count = count + 1
      kept[count] = list[i]
    end
  end
  return kept
end

local function map(list, change)
  local changed = {}
  for i = 1, #list do changed[i] = change(list[i]) end
  return changed
end

local function fold(list, total, combine)
  for i = 1, #list do total = combine(total, list[i]) end
  return total
end

-- The first `count` items in the order that `precedes` gives, by insertion.
local function top(list, count, precedes)
  local best, size = {}, 0
  for i = 1, #list do
    local item, place = list[i], size
    while place > 0 and precedes(item, best[place]) do
      best[place + 1] = best[place]
      place = place - 1
    end
    best[place + 1] = item
    if size < count then size = size + 1 end
  end
  best[size + 1] = nil
  return best
end

local function both(first, second)
  return function(item) return first(item) and second(item) end
end

local orders = {}
for i = 1, 20000 do
  orders[i] = { region = below(8), price = 1 + below(5000), quantity = 1 + below(20) }
end
local revenue, check = 0, 0
for round = 0, 1999 do
  local region, least, rate = round % 8, below(2500), 80 + below(20)
  local chosen = filter(orders, both(function(order) return order.region ~= region end,
                                     function(order) return order.price > least end))
  local function worth(order) return order.price * order.quantity * rate % 100003 end
  revenue = revenue + fold(map(chosen, worth), 0, function(sum, value) return sum + value end)
  local best = top(chosen, 10, function(a, b) return worth(a) > worth(b) end)
  check = fold(best, check, function(sum, order) return (sum * 31 + order.price) % 1000003 end)
end
show(revenue)
show(check)
