-- Books meeting rooms: Result with ?, Option, an enum of refusals, and a small box or null.
local seed = 42
local function rnd(n)
  seed = seed * 48271 % 2147483647
  return seed % n
end

local function overlap(a, b)
  local start, finish = math.max(a.start, b.start), math.min(a.finish, b.finish)
  return start < finish and {start = start, finish = finish} or nil
end

local function firstClash(room, span)
  for _, booking in ipairs(room.bookings) do
    local shared = overlap(booking, span)
    if shared then return shared end
  end
end

local function checkTime(start, minutes)
  if start + minutes > 1080 then return nil, {kind = "late", minutes = start + minutes - 1080} end
  return {start = start, finish = start + minutes}
end

local function checkSeats(room, people)
  if people > room.seats then return nil, {kind = "crowd", people = people - room.seats} end
  return room.seats - people
end

local function book(room, start, minutes, people)
  local span, tooLate = checkTime(start, minutes)
  if not span then return nil, tooLate end
  local spare, tooMany = checkSeats(room, people)
  if not spare then return nil, tooMany end
  local shared = firstClash(room, span)
  if shared then
    return nil, {kind = "clash", room = room.number, minutes = shared.finish - shared.start}
  end
  table.insert(room.bookings, span)
  return minutes * spare
end

local rooms = {}
for i = 1, 40 do rooms[i] = {number = i - 1, seats = 4 + rnd(12)} end
local waste, late, crowd, clashes = 0, 0, 0, 0
for _ = 1, 4000 do
  for _, room in ipairs(rooms) do room.bookings = {} end
  for _ = 1, 1000 do
    local idle, refusal = book(rooms[1 + rnd(40)], 480 + 15 * rnd(40), 15 + 15 * rnd(6), 2 + rnd(8))
    if idle then waste = waste + idle
    elseif refusal.kind == "late" then late = late + refusal.minutes
    elseif refusal.kind == "crowd" then crowd = crowd + refusal.people
    else clashes = clashes + refusal.room + refusal.minutes end
  end
end
print(string.format("waste %d late %d crowd %d clashes %d", waste, late, crowd, clashes))
