-- Splits source text into tokens, by one-character strings, and counts the names.
local seed = 42
local function rnd(n)
  seed = seed * 48271 % 2147483647
  return seed % n
end

local function isDigit(c) return c >= "0" and c <= "9" end
local function isLetter(c) return (c >= "a" and c <= "z") or (c >= "A" and c <= "Z") or c == "_" end
local keywords = {["if"] = true, ["else"] = true, ["while"] = true, ["return"] = true, ["function"] = true}

local Lexer = {}
Lexer.__index = Lexer
function Lexer.new(text) return setmetatable({text = text, position = 1}, Lexer) end
function Lexer:peek() return self.text:sub(self.position, self.position) end

function Lexer:advance()
  local c = self:peek()
  self.position = self.position + 1
  return c
end

function Lexer:next()
  while self:peek() == " " or self:peek() == "\n" or self:peek() == "#" do
    if self:advance() == "#" then
      while self:peek() ~= "\n" do self:advance() end
    end
  end
  local c = self:advance()
  if c == "" then return nil end
  if isDigit(c) then
    while isDigit(self:peek()) do c = c .. self:advance() end
    return {kind = "number", value = tonumber(c)}
  end
  if isLetter(c) then
    while isLetter(self:peek()) or isDigit(self:peek()) do c = c .. self:advance() end
    return {kind = keywords[c] and "keyword" or "name", value = c}
  end
  if c == "'" then
    local start = self.position
    while self:peek() ~= "'" do self:advance() end
    self:advance()
    return {kind = "quoted", value = self.text:sub(start, self.position - 2)}
  end
  if ("<>=!"):find(c, 1, true) and self:peek() == "=" then c = c .. self:advance() end
  return {kind = "symbol", value = c}
end

local function makeSource(count)
  local words = {"if", "else", "while", "return", "function", "(", ")", "{", "}\n", "=", "==", "<=",
    "+", ";\n", "'a short message'", "# a remark on the line above\n"}
  local names = {"i", "total", "row_count", "customerName"}
  local parts = {}
  for i = 1, count do
    local roll = rnd(10)
    if roll < 6 then parts[i] = words[1 + rnd(16)] .. " "
    elseif roll < 9 then parts[i] = names[1 + rnd(4)] .. rnd(50) .. " "
    else parts[i] = rnd(100000) .. " " end
  end
  return table.concat(parts)
end

local uses = {}
local function worth(kind, value)
  if kind == "name" then
    uses[value] = (uses[value] or 0) + 1
    return uses[value]
  end
  if kind == "keyword" then return #value * 3 end
  if kind == "number" then return value end
  if kind == "quoted" then return #value end
  return value == "==" and 7 or 1
end

local source, digest, names = makeSource(50000), 0, 0
for _ = 1, 80 do
  local tokens = {}
  for token in Lexer.next, Lexer.new(source) do tokens[#tokens + 1] = token end
  for _, token in ipairs(tokens) do digest = digest + worth(token.kind, token.value) end
end
for _ in pairs(uses) do names = names + 1 end
print(string.format("bytes %d names %d digest %.0f", #source, names, digest))
