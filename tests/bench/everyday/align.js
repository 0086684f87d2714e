// Aligns DNA strands: grids sized with null, static-box settings, a sort that swaps.
let seed = 42;
function rnd(n) {
  seed = seed * 48271 % 2147483647;
  return seed % n;
}

const Scoring = { same: 2, different: -1, gap: -2 };

function strand(length) {
  let letters = "";
  while (length > letters.length) letters += "ACGT"[rnd(4)];
  return letters;
}

function score(a, b) {
  const best = Array.from({ length: a.length + 1 }, () => new Array(b.length + 1));
  for (let i = 0; i <= a.length; i++) best[i][0] = i * Scoring.gap;
  for (let j = 0; j <= b.length; j++) best[0][j] = j * Scoring.gap;
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const paired = best[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? Scoring.same : Scoring.different);
      best[i][j] = Math.max(paired, Math.max(best[i - 1][j], best[i][j - 1]) + Scoring.gap);
    }
  }
  return best[a.length][b.length];
}

function insertionSort(items) {
  for (let i = 1; i < items.length; i++) {
    for (let j = i; j > 0 && items[j - 1] > items[j]; j--) {
      const item = items[j];
      items[j] = items[j - 1];
      items[j - 1] = item;
    }
  }
}

const strands = [];
for (let i = 0; i < 100; i++) strands.push(strand(60 + rnd(60)));
const scores = strands.flatMap((a) => strands.map((b) => score(a, b)));
insertionSort(scores);
console.log(`sum ${scores.reduce((a, b) => a + b)} median ${scores[scores.length / 2]}`);
