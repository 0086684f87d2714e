-- Builds and edits spreadsheets: formulas are closures, and cells link to their readers.
local seed = 42
local function rnd(n)
  seed = seed * 48271 % 2147483647
  return seed % n
end

local Cell = {}
Cell.__index = Cell
function Cell.new() return setmetatable({value = 0, stale = false, readers = {}}, Cell) end

function Cell:get()
  if self.stale then
    self.value = self.formula()
    self.stale = false
  end
  return self.value
end

function Cell:invalidateReaders()
  for _, reader in ipairs(self.readers) do
    if not reader.stale then
      reader.stale = true
      reader:invalidateReaders()
    end
  end
end

function Cell:enter(value)
  self.value = value
  self:invalidateReaders()
end

local function computed(inputs, formula)
  local cell = Cell.new()
  cell.formula = formula
  cell.stale = true
  for _, input in ipairs(inputs) do table.insert(input.readers, cell) end
  return cell
end

local function randomFormula(above)
  local a = above[1 + rnd(#above)]
  local b = above[1 + rnd(#above)]
  local kind = rnd(4)
  if kind == 0 then return computed({a, b}, function() return a:get() - b:get() end) end
  if kind == 1 then return computed({a, b}, function() return math.max(a:get(), b:get()) end) end
  if kind == 2 then
    local rate = rnd(8) / 4
    return computed({a}, function() return a:get() * rate end)
  end
  local start = rnd(#above - 4)
  local range = {above[start + 1], above[start + 2], above[start + 3], above[start + 4]}
  return computed(range, function()
    local sum = 0
    for _, cell in ipairs(range) do sum = sum + cell:get() end
    return sum / 4
  end)
end

local total = 0
for _ = 1, 300 do
  local inputs = {}
  for column = 1, 200 do inputs[column] = Cell.new() end
  local row = inputs
  for _ = 1, 8 do
    local below = {}
    for column = 1, 200 do below[column] = randomFormula(row) end
    row = below
  end
  for _ = 1, 30 do
    inputs[1 + rnd(200)]:enter(rnd(1000))
    for _, cell in ipairs(row) do total = total + cell:get() end
  end
end
print(string.format("total %d", math.floor(total)))
