-- Aligns DNA strands: grids sized with null, static-box settings, a sort that swaps.
local seed = 42
local function rnd(n)
  seed = seed * 48271 % 2147483647
  return seed % n
end

local Scoring = {same = 2, different = -1, gap = -2}

local function strand(length)
  local letters = ""
  while length > #letters do
    local i = 1 + rnd(4)
    letters = letters .. ("ACGT"):sub(i, i)
  end
  return letters
end

local function score(a, b)
  local best = {}
  for i = 0, #a do best[i] = {[0] = i * Scoring.gap} end
  for j = 0, #b do best[0][j] = j * Scoring.gap end
  for i = 1, #a do
    for j = 1, #b do
      local worth = a:byte(i) == b:byte(j) and Scoring.same or Scoring.different
      local skipped = math.max(best[i - 1][j], best[i][j - 1]) + Scoring.gap
      best[i][j] = math.max(best[i - 1][j - 1] + worth, skipped)
    end
  end
  return best[#a][#b]
end

local function insertionSort(items)
  for i = 2, #items do
    local j = i
    while j > 1 and items[j - 1] > items[j] do
      items[j], items[j - 1] = items[j - 1], items[j]
      j = j - 1
    end
  end
end

local strands, scores, sum = {}, {}, 0
for i = 1, 100 do strands[i] = strand(60 + rnd(60)) end
for _, a in ipairs(strands) do
  for _, b in ipairs(strands) do scores[#scores + 1] = score(a, b) end
end
insertionSort(scores)
for _, each in ipairs(scores) do sum = sum + each end
print(string.format("sum %d median %d", sum, scores[1 + math.floor(#scores / 2)]))
