// Stresses a parser that builds and walks trees: formulas are scanned, parsed and evaluated.
"use strict";
let state = 20240229;

function below(n) {
  state = (state * 48271) % 2147483647;
  return state % n;
}

class Literal {
  constructor(value) {
    this.value = value;
  }
  evaluate() {
    return this.value;
  }
  size() {
    return 1;
  }
}

class Variable {
  constructor(index) {
    this.index = index;
  }
  evaluate(variables) {
    return variables[this.index];
  }
  size() {
    return 1;
  }
}

class Negation {
  constructor(operand) {
    this.operand = operand;
  }
  evaluate(variables) {
    return (10007 - this.operand.evaluate(variables)) % 10007;
  }
  size() {
    return 1 + this.operand.size();
  }
}

class Operation {
  constructor(symbol, left, right) {
    this.symbol = symbol;
    this.left = left;
    this.right = right;
  }
  evaluate(variables) {
    const left = this.left.evaluate(variables);
    const right = this.right.evaluate(variables);
    if (this.symbol === "+") return (left + right) % 10007;
    if (this.symbol === "-") return (left + 10007 - right) % 10007;
    return (left * right) % 10007;
  }
  size() {
    return 1 + this.left.size() + this.right.size();
  }
}

class Parser {
  constructor(text) {
    this.text = text;
    this.position = 0;
  }
  current() {
    return this.text.charAt(this.position);
  }
  peek() {
    while (this.current() === " ") this.position++;
    return this.current();
  }
  take() {
    const symbol = this.peek();
    this.position++;
    return symbol;
  }
  sum() {
    let node = this.product();
    while (this.peek() === "+" || this.peek() === "-") {
      node = new Operation(this.take(), node, this.product());
    }
    return node;
  }
  product() {
    let node = this.factor();
    while (this.peek() === "*") node = new Operation(this.take(), node, this.factor());
    return node;
  }
  factor() {
    const symbol = this.take();
    if (symbol === "-") return new Negation(this.factor());
    if (symbol === "(") {
      const node = this.sum();
      this.take();
      return node;
    }
    if (symbol >= "a") return new Variable(symbol.charCodeAt(0) - 119);
    let value = symbol.charCodeAt(0) - 48;
    while (this.current() >= "0" && this.current() <= "9") {
      value = value * 10 + this.take().charCodeAt(0) - 48;
    }
    return new Literal(value);
  }
}

function formula(depth) {
  const choice = below(10);
  if (depth === 0 || choice === 0) return below(2) === 0 ? `${below(1000)}` : "wxyz"[below(4)];
  const left = formula(depth - 1);
  if (choice === 1) return `-${left}`;
  const right = formula(depth - 1);
  if (choice < 5) return `${left} * ${right}`;
  return choice < 8 ? `(${left} + ${right})` : `${left} - ${right}`;
}

function main() {
  const formulas = Array.from({ length: 500 }, () => formula(9));
  let nodes = 0;
  let check = 0;
  for (let round = 0; round < 100; round++) {
    for (let i = 0; i < formulas.length; i++) {
      const tree = new Parser(formulas[i]).sum();
      nodes += tree.size();
      for (let x = 0; x < 3; x++) {
        check = (check * 31 + tree.evaluate([round, x, i, check % 10007])) % 1000003;
      }
    }
  }
  console.log(`${nodes}\n${check}`);
}

main();
