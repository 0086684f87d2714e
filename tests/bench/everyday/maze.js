// Floods mazes breadth first: positions as pairs, and a table of moves written where it is used.
const SIZE = 300;

function isWall(x, y, round) { return (x * 7 + y * 13 + round) % 11 === 0; }

function neighbours(place) {
  const found = [];
  for (const [dx, dy] of [[0, 1], [1, 0], [0, -1], [-1, 0]]) {
    const x = place[0] + dx;
    const y = place[1] + dy;
    if (x >= 0 && y >= 0 && x < SIZE && y < SIZE) found.push([x, y]);
  }
  return found;
}

function flood(round) {
  const seen = new Array(SIZE * SIZE).fill(false);
  const queue = [[0, 0, 0]];
  let total = 0;
  seen[0] = true;
  while (queue.length > 0) {
    const [x, y, steps] = queue.shift();
    total += steps;
    for (const [nextX, nextY] of neighbours([x, y])) {
      if (seen[nextX * SIZE + nextY] || isWall(nextX, nextY, round)) continue;
      seen[nextX * SIZE + nextY] = true;
      queue.push([nextX, nextY, steps + 1]);
    }
  }
  return total;
}

let total = 0;
for (let round = 0; round < 200; round++) total += flood(round);
console.log(`steps ${total}`);
