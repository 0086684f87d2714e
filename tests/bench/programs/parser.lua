-- Stresses a parser that builds and walks trees: formulas are scanned, parsed and evaluated.
local function show(n) print(string.format("%d", n)) end

local state = 20240229

local function below(n)
  state = state * 48271 % 2147483647
  return state % n
end

local function class()
  local methods = {}
  methods.__index = methods
  return methods
end

local Number, Variable, Negation, Operation, Parser = class(), class(), class(), class(), class()

function Number:evaluate() return self.value end
function Number:size() return 1 end

function Variable:evaluate(variables) return variables[self.index] end
function Variable:size() return 1 end

function Negation:evaluate(variables) return (10007 - self.operand:evaluate(variables)) % 10007 end
function Negation:size() return 1 + self.operand:size() end

function Operation.new(symbol, left, right)
  return setmetatable({ symbol = symbol, left = left, right = right }, Operation)
end

function Operation:evaluate(variables)
  local left, right = self.left:evaluate(variables), self.right:evaluate(variables)
  if self.symbol == "+" then return (left + right) % 10007 end
  if self.symbol == "-" then return (left + 10007 - right) % 10007 end
  return left * right % 10007
end

function Operation:size() return 1 + self.left:size() + self.right:size() end

function Parser:current() return self.text:sub(self.position, self.position) end

function Parser:peek()
  while self:current() == " " do self.position = self.position + 1 end
  return self:current()
end

function Parser:take()
  local symbol = self:peek()
  self.position = self.position + 1
  return symbol
end

function Parser:sum()
  local node = self:product()
  while self:peek() == "+" or self:peek() == "-" do
    node = Operation.new(self:take(), node, self:product())
  end
  return node
end

function Parser:product()
  local node = self:factor()
  while self:peek() == "*" do node = Operation.new(self:take(), node, self:factor()) end
  return node
end

function Parser:factor()
  local symbol = self:take()
  if symbol == "-" then return setmetatable({ operand = self:factor() }, Negation) end
  if symbol == "(" then
    local node = self:sum()
    self:take()
    return node
  end
  if symbol >= "a" then return setmetatable({ index = symbol:byte() - 118 }, Variable) end
  local value = symbol:byte() - 48
  while self:current() >= "0" and self:current() <= "9" do
    value = value * 10 + self:take():byte() - 48
  end
  return setmetatable({ value = value }, Number)
end

local function formula(depth)
  local choice = below(10)
  if depth == 0 or choice == 0 then
    if below(2) == 0 then return tostring(below(1000)) end
    return string.char(119 + below(4))
  end
  local left = formula(depth - 1)
  if choice == 1 then return "-" .. left end
  local right = formula(depth - 1)
  if choice < 5 then return left .. " * " .. right end
  if choice < 8 then return "(" .. left .. " + " .. right .. ")" end
  return left .. " - " .. right
end

local formulas = {}
for i = 1, 500 do formulas[i] = formula(9) end
local nodes, check = 0, 0
for round = 0, 99 do
  for i, text in ipairs(formulas) do
    local tree = setmetatable({ text = text, position = 1 }, Parser):sum()
    nodes = nodes + tree:size()
    for x = 0, 2 do
      check = (check * 31 + tree:evaluate({ round, x, i - 1, check % 10007 })) % 1000003
    end
  end
end
show(nodes)
show(check)
