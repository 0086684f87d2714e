-- Clusters points by k-means: small immutable boxes in arrays, sums that start as 0, swaps.
local seed = 42
local function rnd(n)
  seed = seed * 48271 % 2147483647
  return seed % n
end

local Point = {}
Point.__index = Point
function Point.new(x, y) return setmetatable({x = x, y = y}, Point) end
function Point:plus(other) return Point.new(self.x + other.x, self.y + other.y) end
function Point:minus(other) return Point.new(self.x - other.x, self.y - other.y) end
function Point:over(n) return Point.new(self.x / n, self.y / n) end
function Point:norm() return self.x * self.x + self.y * self.y end

local function shuffle(items)
  for i = 2, #items do
    local j = 1 + rnd(i)
    items[i], items[j] = items[j], items[i]
  end
end

local function nearest(clusters, point)
  local best, least = nil, 0
  for _, cluster in ipairs(clusters) do
    local distance = point:minus(cluster.centre):norm()
    if not best or distance < least then best, least = cluster, distance end
  end
  return best
end

local function settle(points, k)
  local centres, total = {}, 0
  for i = 1, k do centres[i] = points[i] end
  for _ = 1, 10 do
    local clusters = {}
    for i = 1, k do
      clusters[i] = {centre = centres[i], sum = Point.new(0, 0), members = 0, error = 0}
    end
    for _, point in ipairs(points) do
      local cluster = nearest(clusters, point)
      cluster.sum = cluster.sum:plus(point)
      cluster.members = cluster.members + 1
      cluster.error = cluster.error + point:minus(cluster.centre):norm()
    end
    total = 0
    for i, cluster in ipairs(clusters) do
      if cluster.members > 0 then centres[i] = cluster.sum:over(cluster.members) end
      total = total + cluster.error
    end
  end
  return total
end

local points = {}
for i = 1, 50000 do
  local town = Point.new(rnd(4) * 100, rnd(3) * 100)
  points[i] = town:plus(Point.new(rnd(8000) / 100, rnd(8000) / 100))
end
local least = math.huge
for _ = 1, 14 do
  shuffle(points)
  least = math.min(least, settle(points, 8))
end
print(string.format("least error %d", math.floor(least)))
