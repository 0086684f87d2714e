-- Pulls bodies towards each other: vectors within bodies, and a box of two vectors as a result.
local function vec(x, y, z) return { x = x, y = y, z = z } end
local function plus(a, b) return vec(a.x + b.x, a.y + b.y, a.z + b.z) end
local function minus(a, b) return vec(a.x - b.x, a.y - b.y, a.z - b.z) end
local function times(a, k) return vec(a.x * k, a.y * k, a.z * k) end
local function dot(a, b) return a.x * b.x + a.y * b.y + a.z * b.z end
local function aim(a, b) return { from = a.place, way = minus(b.place, a.place) } end

local bodies = {}
for i = 0, 199 do
  bodies[i + 1] = { place = vec(i, i * i % 17, 0.5), speed = vec(0, 0, 0), mass = 1 + i % 3 }
end
for _ = 1, 2400 do
  for _, a in ipairs(bodies) do
    for _, b in ipairs(bodies) do
      local way = aim(a, b).way
      a.speed = plus(a.speed, times(way, b.mass * 0.0001 / (100 + dot(way, way))))
    end
  end
  for _, body in ipairs(bodies) do body.place = plus(body.place, times(body.speed, 0.1)) end
end
print(string.format("first at %.3f %.3f", bodies[1].place.x, bodies[1].place.y))
