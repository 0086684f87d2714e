-- Steps a game's entities: maps as objects, with fields added later and closures as methods.
local seed = 42
local function rnd(n)
  seed = seed * 48271 % 2147483647
  return seed % n
end

local World = {width = 800, height = 600, gravity = 0.25}

local function entity(update)
  return {x = rnd(World.width), y = rnd(World.height), dx = 0, dy = 0, update = update}
end

local function move(e)
  e.x = e.x + e.dx
  e.y = e.y + e.dy
  if e.x < 0 or e.x > World.width then e.dx = -e.dx end
  if e.y < 0 or e.y > World.height then e.dy = -e.dy end
end

local function fall(e)
  e.dy = e.dy + World.gravity
  e.life = e.life - 1
  move(e)
end

local function hunt(e)
  e.dx = (e.prey.x - e.x) * e.speed
  e.dy = (e.prey.y - e.y) * e.speed
  move(e)
  if math.abs(e.prey.x - e.x) + math.abs(e.prey.y - e.y) < 20 then e.score = e.score + 1 end
end

local function spark()
  local e = entity(fall)
  e.life = 20 + rnd(200)
  e.dx = (rnd(9) - 4) * 0.5
  return e
end

local function walker()
  local e = entity(move)
  e.dx = rnd(7) - 3
  e.dy = rnd(7) - 3
  return e
end

local function hunter(prey)
  local e = entity(hunt)
  e.prey = prey
  e.speed = (1 + rnd(8)) / 64
  e.score = 0
  return e
end

local entities = {}
for _ = 1, 600 do
  local prey = walker()
  table.insert(entities, prey)
  table.insert(entities, hunter(prey))
  table.insert(entities, spark())
end
local sparks = 0
for _ = 1, 20000 do
  for i, e in ipairs(entities) do
    e:update()
    if e.life == 0 then
      entities[i] = spark()
      sparks = sparks + 1
    end
  end
end
local score, spread = 0, 0
for _, e in ipairs(entities) do
  score = score + (e.score or 0)
  spread = spread + (e.x + e.y)
end
print(string.format("sparks %d score %d spread %d", sparks, score, math.floor(spread)))
