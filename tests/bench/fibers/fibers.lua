-- Takes a case and a count, as fibers.hako does. wrap() is the faster of Lua's two interfaces.
local wrap, yield = coroutine.wrap, coroutine.yield
local cases = {}

function cases.switches(count)
  local sums = wrap(function()
    local sum = 0
    while true do sum = sum + yield(sum) end
  end)
  local last = sums()
  for i = 0, count - 1 do last = sums(i & 7) end
  return last
end

function cases.generate(count)
  local sum = 0
  for item in wrap(function() for i = 0, count - 1 do yield(i & 7) end end) do sum = sum + item end
  return sum
end

function cases.lives(count)
  local sum = 0
  for i = 0, count - 1 do
    local short = wrap(function() return yield(i & 7) end)
    sum = sum + short(short())
  end
  return sum
end

function cases.waiting(count)
  local all = {}
  for i = 0, count - 1 do
    all[i + 1] = wrap(function() return yield(0) + i end)
    all[i + 1]()
  end
  local sum = 0
  for _, each in ipairs(all) do sum = sum + each(1) end
  return sum
end

print(cases[arg[1]](math.tointeger(arg[2])))
