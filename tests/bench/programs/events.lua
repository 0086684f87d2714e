-- Stresses boxes in containers: an event simulation of jobs that queue at a network of stations.
local function show(n) print(string.format("%d", n)) end

local state = 20240229

local function below(n)
  state = state * 48271 % 2147483647
  return state % n
end

local function before(event, other)
  return event.time < other.time or (event.time == other.time and event.order < other.order)
end

-- A binary heap, with the earliest event first.
local agenda, pending = {}, 0

local function add_event(event)
  pending = pending + 1
  local i = pending
  while i > 1 do
    local parent = math.floor(i / 2)
    if not before(event, agenda[parent]) then break end
    agenda[i] = agenda[parent]
    i = parent
  end
  agenda[i] = event
end

local function next_event()
  local first, last = agenda[1], agenda[pending]
  agenda[pending] = nil
  pending = pending - 1
  if pending == 0 then return first end
  local i = 1
  while 2 * i <= pending do
    local child = 2 * i
    if child < pending and before(agenda[child + 1], agenda[child]) then child = child + 1 end
    if not before(agenda[child], last) then break end
    agenda[i] = agenda[child]
    i = child
  end
  agenda[i] = last
  return first
end

-- Jobs wait in two stacks: they arrive on one and leave from the other.
local function next_job(station)
  local arrived, leaving = station.arrived, station.leaving
  if #leaving == 0 then
    while #arrived > 0 do leaving[#leaving + 1] = table.remove(arrived) end
  end
  return table.remove(leaving)
end

local stations = {}
for i = 1, 1000 do stations[i] = { arrived = {}, leaving = {}, busy = false, served = 0 } end
local now, scheduled, finished, delay = 0, 0, 0, 0

local function serve(station, job)
  station.busy = true
  scheduled = scheduled + 1
  add_event({ time = now + 1 + below(1000), order = scheduled, station = station, job = job })
end

local function send(job)
  local station = stations[below(#stations) + 1]
  if station.busy then
    station.arrived[#station.arrived + 1] = job
  else
    serve(station, job)
  end
end

local function admit() send({ born = now, visits = 1 + below(6) }) end

local function step()
  local event = next_event()
  local station, job = event.station, event.job
  now = event.time
  station.served = station.served + 1
  station.busy = false
  local waiting = next_job(station)
  if waiting then serve(station, waiting) end
  job.visits = job.visits - 1
  if job.visits > 0 then
    send(job)
  else
    finished = finished + 1
    delay = delay + now - job.born
    admit()
  end
end

for _ = 1, 4000 do admit() end
while finished < 1000000 do step() end
show(now)
show(delay)
show(stations[1].served)
