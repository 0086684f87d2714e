// Builds and edits spreadsheets: formulas are closures, and cells link to their readers.
let seed = 42;
function rnd(n) {
  seed = seed * 48271 % 2147483647;
  return seed % n;
}

class Cell {
  value = 0;
  stale = false;
  formula = null;
  readers = [];
  get() {
    if (this.stale) {
      this.value = this.formula();
      this.stale = false;
    }
    return this.value;
  }
  invalidateReaders() {
    for (const reader of this.readers) {
      if (!reader.stale) {
        reader.stale = true;
        reader.invalidateReaders();
      }
    }
  }
  enter(value) {
    this.value = value;
    this.invalidateReaders();
  }
}

function computed(inputs, formula) {
  const cell = new Cell();
  cell.formula = formula;
  cell.stale = true;
  for (const input of inputs) input.readers.push(cell);
  return cell;
}

function randomFormula(above) {
  const a = above[rnd(above.length)];
  const b = above[rnd(above.length)];
  const kind = rnd(4);
  if (kind === 0) return computed([a, b], () => a.get() - b.get());
  if (kind === 1) return computed([a, b], () => Math.max(a.get(), b.get()));
  if (kind === 2) {
    const rate = rnd(8) / 4;
    return computed([a], () => a.get() * rate);
  }
  const start = rnd(above.length - 4);
  const range = above.slice(start, start + 4);
  return computed(range, () => range.reduce((sum, cell) => sum + cell.get(), 0) / 4);
}

let total = 0;
for (let sheet = 0; sheet < 300; sheet++) {
  const inputs = Array.from({ length: 200 }, () => new Cell());
  let row = inputs;
  for (let depth = 0; depth < 8; depth++) row = row.map(() => randomFormula(row));
  for (let edit = 0; edit < 30; edit++) {
    inputs[rnd(200)].enter(rnd(1000));
    for (const cell of row) total += cell.get();
  }
}
console.log(`total ${Math.floor(total)}`);
