-- Shortest routes between towns: one Heap for boxes and for ints, a queue, back links.
local seed = 42
local function rnd(n)
  seed = seed * 48271 % 2147483647
  return seed % n
end

local Heap = {}
Heap.__index = Heap
function Heap.new(before) return setmetatable({items = {}, before = before}, Heap) end
function Heap:size() return #self.items end
function Heap:swap(i, j) self.items[i], self.items[j] = self.items[j], self.items[i] end

function Heap:push(item)
  local i = self:size() + 1
  self.items[i] = item
  while i > 1 and self.before(self.items[i], self.items[math.floor(i / 2)]) do
    self:swap(i, math.floor(i / 2))
    i = math.floor(i / 2)
  end
end

function Heap:pop()
  self:swap(1, self:size())
  local top = table.remove(self.items)
  local i, size = 1, self:size()
  while size >= 2 * i do
    local child = 2 * i
    if size > child and self.before(self.items[child + 1], self.items[child]) then
      child = child + 1
    end
    if not self.before(self.items[child], self.items[i]) then break end
    self:swap(i, child)
    i = child
  end
  return top
end

local function connect(a, b)
  local length = 1 + rnd(100)
  table.insert(a.roads, {target = b, length = length})
  table.insert(b.roads, {target = a, length = length})
end

local function unreached(start, count)
  local marks = {}
  for i = 1, count do marks[i] = false end
  marks[start.id] = 0
  return marks
end

local function nearer(a, b) return a.distance < b.distance end
local function less(a, b) return a < b end

local function distancesFrom(start, count)
  local best = unreached(start, count)
  local open = Heap.new(nearer)
  open:push({town = start, distance = 0})
  while open:size() > 0 do
    local visit = open:pop()
    if visit.distance <= best[visit.town.id] then
      for _, road in ipairs(visit.town.roads) do
        local distance = visit.distance + road.length
        if not best[road.target.id] or distance < best[road.target.id] then
          best[road.target.id] = distance
          open:push({town = road.target, distance = distance})
        end
      end
    end
  end
  return best
end

local function mostHops(start, count)
  local hops, queue, most = unreached(start, count), {start}, 0
  for _, town in ipairs(queue) do
    most = hops[town.id]
    for _, road in ipairs(town.roads) do
      if not hops[road.target.id] then
        hops[road.target.id] = most + 1
        queue[#queue + 1] = road.target
      end
    end
  end
  return most
end

local towns = {}
for i = 1, 2500 do
  towns[i] = {id = i, roads = {}}
  if (i - 1) % 50 > 0 then connect(towns[i], towns[i - 1]) end
  if i > 50 then connect(towns[i], towns[i - 50]) end
end
local farthest, hops = 0, 0
for _ = 1, 400 do
  local start = towns[1 + rnd(#towns)]
  local longest = Heap.new(less)
  for _, distance in ipairs(distancesFrom(start, #towns)) do
    longest:push(distance)
    if longest:size() > 20 then longest:pop() end
  end
  while longest:size() > 0 do farthest = farthest + longest:pop() end
  hops = hops + mostHops(start, #towns)
end
print(string.format("farthest %d hops %d", farthest, hops))
