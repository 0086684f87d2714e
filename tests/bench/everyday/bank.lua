-- Replays bank events: map records with different keys, a key that comes and goes, tallies.
local seed = 42
local function rnd(n)
  seed = seed * 48271 % 2147483647
  return seed % n
end

local function makeEvent(accounts)
  local roll = rnd(100)
  local who = 1000 + 7 * rnd(accounts)
  if roll < 40 then return {type = "deposit", account = who, amount = 1 + rnd(500)} end
  if roll < 70 then return {type = "withdrawal", account = who, amount = 1 + rnd(700)} end
  if roll < 95 then
    local target = 1000 + 7 * rnd(accounts)
    return {type = "transfer", account = who, target = target, amount = 1 + rnd(300)}
  end
  return {type = roll < 96 and "freeze" or "release", account = who}
end

local function apply(event, accounts)
  local account = accounts[event.account]
  if event.type == "freeze" then
    account.frozen = true
    return "done"
  end
  if event.type == "release" then
    account.frozen = nil
    return "done"
  end
  if account.frozen then return "account frozen" end
  if event.type == "deposit" then
    account.balance = account.balance + event.amount
  else
    if account.balance + account.terms.overdraft < event.amount then return "no funds" end
    account.balance = account.balance - event.amount - account.terms.fee
    if event.target then
      local target = accounts[event.target]
      target.balance = target.balance + event.amount
    end
  end
  account.operations = account.operations + 1
  return "done"
end

local accounts = {}
for i = 0, 2999 do
  local terms = {overdraft = 100 * rnd(5), fee = rnd(3)}
  accounts[1000 + 7 * i] = {balance = 0, operations = 0, terms = terms}
end
local outcomes = {done = 0, ["account frozen"] = 0, ["no funds"] = 0}
for _ = 1, 400 do
  local events = {}
  for i = 1, 10000 do events[i] = makeEvent(3000) end
  for _, event in ipairs(events) do
    local outcome = apply(event, accounts)
    outcomes[outcome] = outcomes[outcome] + 1
  end
end
local total, busiest = 0, 0
for _, account in pairs(accounts) do
  total = total + account.balance
  busiest = math.max(busiest, account.operations)
end
for _, outcome in ipairs({"done", "account frozen", "no funds"}) do
  print(outcome .. " " .. outcomes[outcome])
end
print(string.format("total %d busiest %d", total, busiest))
