// Steps a game's entities: maps as objects, with fields added later and closures as methods.
let seed = 42;
function rnd(n) {
  seed = seed * 48271 % 2147483647;
  return seed % n;
}

const World = { width: 800, height: 600, gravity: 0.25 };

function entity(update) {
  return { x: rnd(World.width), y: rnd(World.height), dx: 0, dy: 0, update };
}

function move(e) {
  e.x += e.dx;
  e.y += e.dy;
  if (e.x < 0 || e.x > World.width) e.dx = -e.dx;
  if (e.y < 0 || e.y > World.height) e.dy = -e.dy;
}

function spark() {
  const e = entity((e) => {
    e.dy += World.gravity;
    e.life -= 1;
    move(e);
  });
  e.life = 20 + rnd(200);
  e.dx = (rnd(9) - 4) * 0.5;
  return e;
}

function walker() {
  const e = entity(move);
  e.dx = rnd(7) - 3;
  e.dy = rnd(7) - 3;
  return e;
}

function hunter(prey) {
  const e = entity((e) => {
    e.dx = (e.prey.x - e.x) * e.speed;
    e.dy = (e.prey.y - e.y) * e.speed;
    move(e);
    if (Math.abs(e.prey.x - e.x) + Math.abs(e.prey.y - e.y) < 20) e.score += 1;
  });
  e.prey = prey;
  e.speed = (1 + rnd(8)) / 64;
  e.score = 0;
  return e;
}

const entities = [];
for (let i = 0; i < 600; i++) {
  const prey = walker();
  entities.push(prey, hunter(prey), spark());
}
let sparks = 0;
for (let frame = 0; frame < 20000; frame++) {
  for (let i = 0; i < entities.length; i++) {
    const e = entities[i];
    e.update(e);
    if (e.life === 0) {
      entities[i] = spark();
      sparks += 1;
    }
  }
}
let score = 0;
let spread = 0;
for (const e of entities) {
  score += e.score ?? 0;
  spread += e.x + e.y;
}
console.log(`sparks ${sparks} score ${score} spread ${Math.floor(spread)}`);
