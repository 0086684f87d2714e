// Stresses closures over collections: orders are filtered, mapped, sorted and folded by lambdas.
"use strict";
let state = 20240229;

function below(n) {
  state = (state * 48271) % 2147483647;
  return state % n;
}

// The first `count` items in the order that `precedes` gives, by insertion.
function top(list, count, precedes) {
  const best = [];
  for (const item of list) {
    let place = best.length;
    best.push(item);
    for (; place > 0 && precedes(item, best[place - 1]); place--) best[place] = best[place - 1];
    best[place] = item;
    if (best.length > count) best.pop();
  }
  return best;
}

function both(first, second) {
  return (item) => first(item) && second(item);
}

function main() {
  const orders = [];
  while (orders.length < 20000) {
    orders.push({ region: below(8), price: 1 + below(5000), quantity: 1 + below(20) });
  }
  let revenue = 0;
  let check = 0;
  for (let round = 0; round < 2000; round++) {
    const region = round % 8;
    const least = below(2500);
    const rate = 80 + below(20);
    const wanted = both((order) => order.region !== region, (order) => order.price > least);
    const chosen = orders.filter(wanted);
    const worth = (order) => (order.price * order.quantity * rate) % 100003;
    revenue += chosen.map(worth).reduce((sum, value) => sum + value, 0);
    const best = top(chosen, 10, (a, b) => worth(a) > worth(b));
    check = best.reduce((sum, order) => (sum * 31 + order.price) % 1000003, check);
  }
  console.log(`${revenue}\n${check}`);
}

main();
