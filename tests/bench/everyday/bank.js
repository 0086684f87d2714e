// Replays bank events: map records with different keys, a key that comes and goes, tallies.
let seed = 42;
function rnd(n) {
  seed = seed * 48271 % 2147483647;
  return seed % n;
}

function makeEvent(accounts) {
  const roll = rnd(100);
  const account = 1000 + 7 * rnd(accounts);
  if (roll < 40) return { type: "deposit", account, amount: 1 + rnd(500) };
  if (roll < 70) return { type: "withdrawal", account, amount: 1 + rnd(700) };
  if (roll < 95) {
    return { type: "transfer", account, target: 1000 + 7 * rnd(accounts), amount: 1 + rnd(300) };
  }
  return { type: roll < 96 ? "freeze" : "release", account };
}

function apply(event, accounts) {
  const account = accounts.get(event.account);
  if (event.type === "freeze") {
    account.frozen = true;
    return "done";
  }
  if (event.type === "release") {
    delete account.frozen;
    return "done";
  }
  if (account.frozen) return "account frozen";
  if (event.type === "deposit") {
    account.balance += event.amount;
  } else {
    if (account.balance + account.terms.overdraft < event.amount) return "no funds";
    account.balance -= event.amount + account.terms.fee;
    if (event.target) accounts.get(event.target).balance += event.amount;
  }
  account.operations += 1;
  return "done";
}

const accounts = new Map();
for (let i = 0; i < 3000; i++) {
  const terms = { overdraft: 100 * rnd(5), fee: rnd(3) };
  accounts.set(1000 + 7 * i, { balance: 0, operations: 0, terms });
}
const outcomes = { done: 0, "account frozen": 0, "no funds": 0 };
for (let day = 0; day < 400; day++) {
  const events = [];
  for (let i = 0; i < 10000; i++) events.push(makeEvent(3000));
  for (const event of events) outcomes[apply(event, accounts)] += 1;
}
let total = 0;
let busiest = 0;
for (const account of accounts.values()) {
  total += account.balance;
  busiest = Math.max(busiest, account.operations);
}
for (const outcome in outcomes) console.log(`${outcome} ${outcomes[outcome]}`);
console.log(`total ${total} busiest ${busiest}`);
