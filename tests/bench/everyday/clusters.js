// Clusters points by k-means: small immutable boxes in arrays, sums that start as 0, swaps.
let seed = 42;
function rnd(n) {
  seed = seed * 48271 % 2147483647;
  return seed % n;
}

class Point {
  constructor(x, y) { this.x = x; this.y = y; }
  plus(other) { return new Point(this.x + other.x, this.y + other.y); }
  minus(other) { return new Point(this.x - other.x, this.y - other.y); }
  over(n) { return new Point(this.x / n, this.y / n); }
  norm() { return this.x * this.x + this.y * this.y; }
}

function shuffle(items) {
  for (let i = 1; i < items.length; i++) {
    const j = rnd(i + 1);
    [items[i], items[j]] = [items[j], items[i]];
  }
}

function nearest(clusters, point) {
  let best = null;
  let least = 0;
  for (const cluster of clusters) {
    const distance = point.minus(cluster.centre).norm();
    if (best === null || distance < least) {
      best = cluster;
      least = distance;
    }
  }
  return best;
}

function settle(points, k) {
  const centres = points.slice(0, k);
  let error = 0;
  for (let step = 0; step < 10; step++) {
    const clusters = centres.map((centre) => ({ centre, sum: new Point(0, 0), members: 0, error: 0 }));
    for (const point of points) {
      const cluster = nearest(clusters, point);
      cluster.sum = cluster.sum.plus(point);
      cluster.members += 1;
      cluster.error += point.minus(cluster.centre).norm();
    }
    error = 0;
    for (let i = 0; i < k; i++) {
      if (clusters[i].members > 0) centres[i] = clusters[i].sum.over(clusters[i].members);
      error += clusters[i].error;
    }
  }
  return error;
}

const points = [];
for (let i = 0; i < 50000; i++) {
  const town = new Point(rnd(4) * 100, rnd(3) * 100);
  points.push(town.plus(new Point(rnd(8000) / 100, rnd(8000) / 100)));
}
let least = Infinity;
for (let attempt = 0; attempt < 14; attempt++) {
  shuffle(points);
  least = Math.min(least, settle(points, 8));
}
console.log(`least error ${Math.floor(least)}`);
