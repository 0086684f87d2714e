-- Floods mazes breadth first: positions as pairs, and a table of moves written where it is used.
local SIZE = 300

local function is_wall(x, y, round) return (x * 7 + y * 13 + round) % 11 == 0 end

local function neighbours(place)
  local found = {}
  for _, move in ipairs({ { 0, 1 }, { 1, 0 }, { 0, -1 }, { -1, 0 } }) do
    local x, y = place[1] + move[1], place[2] + move[2]
    if x >= 0 and y >= 0 and x < SIZE and y < SIZE then found[#found + 1] = { x, y } end
  end
  return found
end

local function flood(round)
  local seen = {}
  for i = 0, SIZE * SIZE - 1 do seen[i] = i == 0 end
  local queue = { { 0, 0, 0 } }
  local total = 0
  for _, visit in ipairs(queue) do
    total = total + visit[3]
    for _, place in ipairs(neighbours({ visit[1], visit[2] })) do
      local x, y = place[1], place[2]
      if not seen[x * SIZE + y] and not is_wall(x, y, round) then
        seen[x * SIZE + y] = true
        queue[#queue + 1] = { x, y, visit[3] + 1 }
      end
    end
  end
  return total
end

local total = 0
for round = 0, 199 do total = total + flood(round) end
print(string.format("steps %d", total))
