// Shortest routes between towns: one Heap for boxes and for ints, a queue, back links.
let seed = 42;
function rnd(n) {
  seed = seed * 48271 % 2147483647;
  return seed % n;
}

class Heap {
  items = [];
  constructor(before) { this.before = before; }
  size() { return this.items.length; }
  swap(i, j) {
    const item = this.items[i];
    this.items[i] = this.items[j];
    this.items[j] = item;
  }
  push(item) {
    let i = this.items.push(item) - 1;
    while (i > 0 && this.before(this.items[i], this.items[(i - 1) >> 1])) {
      this.swap(i, (i - 1) >> 1);
      i = (i - 1) >> 1;
    }
  }
  pop() {
    this.swap(0, this.size() - 1);
    const top = this.items.pop();
    for (let i = 0; this.size() > 2 * i + 1;) {
      let child = 2 * i + 1;
      if (this.size() > child + 1 && this.before(this.items[child + 1], this.items[child])) child++;
      if (!this.before(this.items[child], this.items[i])) break;
      this.swap(i, child);
      i = child;
    }
    return top;
  }
}

function connect(a, b) {
  const length = 1 + rnd(100);
  a.roads.push({ target: b, length });
  b.roads.push({ target: a, length });
}

function distancesFrom(start, count) {
  const best = new Array(count).fill(null);
  best[start.id] = 0;
  const open = new Heap((a, b) => a.distance < b.distance);
  open.push({ town: start, distance: 0 });
  while (open.size() > 0) {
    const visit = open.pop();
    if (visit.distance > best[visit.town.id]) continue;
    for (const road of visit.town.roads) {
      const distance = visit.distance + road.length;
      if (best[road.target.id] === null || distance < best[road.target.id]) {
        best[road.target.id] = distance;
        open.push({ town: road.target, distance });
      }
    }
  }
  return best;
}

function mostHops(start, count) {
  const hops = new Array(count).fill(null);
  hops[start.id] = 0;
  const queue = [start];
  let most = 0;
  while (queue.length > 0) {
    const town = queue.shift();
    most = hops[town.id];
    for (const road of town.roads) {
      if (hops[road.target.id] === null) {
        hops[road.target.id] = most + 1;
        queue.push(road.target);
      }
    }
  }
  return most;
}

const towns = [];
for (let i = 0; i < 2500; i++) {
  towns.push({ id: i, roads: [] });
  if (i % 50 > 0) connect(towns[i], towns[i - 1]);
  if (i >= 50) connect(towns[i], towns[i - 50]);
}
let farthest = 0;
let hops = 0;
for (let trip = 0; trip < 400; trip++) {
  const start = towns[rnd(towns.length)];
  const longest = new Heap((a, b) => a < b);
  for (const distance of distancesFrom(start, towns.length)) {
    longest.push(distance);
    if (longest.size() > 20) longest.pop();
  }
  while (longest.size() > 0) farthest += longest.pop();
  hops += mostHops(start, towns.length);
}
console.log(`farthest ${farthest} hops ${hops}`);
