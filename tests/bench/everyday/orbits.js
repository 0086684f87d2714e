// Pulls bodies towards each other: vectors within bodies, and a box of two vectors as a result.
class Vec {
  constructor(x, y, z) { this.x = x; this.y = y; this.z = z; }
  plus(other) { return new Vec(this.x + other.x, this.y + other.y, this.z + other.z); }
  minus(other) { return new Vec(this.x - other.x, this.y - other.y, this.z - other.z); }
  times(k) { return new Vec(this.x * k, this.y * k, this.z * k); }
  dot(other) { return this.x * other.x + this.y * other.y + this.z * other.z; }
}

function aim(a, b) { return { from: a.place, way: b.place.minus(a.place) }; }

const bodies = [];
for (let i = 0; i < 200; i++) {
  bodies.push({ place: new Vec(i, i * i % 17, 0.5), speed: new Vec(0, 0, 0), mass: 1 + i % 3 });
}
for (let step = 0; step < 2400; step++) {
  for (const a of bodies) {
    for (const b of bodies) {
      const way = aim(a, b).way;
      a.speed = a.speed.plus(way.times(b.mass * 0.0001 / (100 + way.dot(way))));
    }
  }
  for (const body of bodies) body.place = body.place.plus(body.speed.times(0.1));
}
console.log(`first at ${bodies[0].place.x.toFixed(3)} ${bodies[0].place.y.toFixed(3)}`);
