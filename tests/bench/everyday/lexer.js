// Splits source text into tokens, by one-character strings, and counts the names.
let seed = 42;
function rnd(n) {
  seed = seed * 48271 % 2147483647;
  return seed % n;
}

const isDigit = (c) => c >= "0" && c <= "9";
const isLetter = (c) => (c >= "a" && c <= "z") || (c >= "A" && c <= "Z") || c === "_";

class Lexer {
  position = 0;
  keywords = ["if", "else", "while", "return", "function"];
  constructor(text) { this.text = text; }
  peek() { return this.text.charAt(this.position); }
  advance() { return this.text.charAt(this.position++); }
  next() {
    while (this.peek() === " " || this.peek() === "\n" || this.peek() === "#") {
      if (this.advance() === "#") {
        while (this.peek() !== "\n") this.advance();
      }
    }
    let c = this.advance();
    if (c === "") return null;
    if (isDigit(c)) {
      while (isDigit(this.peek())) c += this.advance();
      return { kind: "number", value: Number(c) };
    }
    if (isLetter(c)) {
      while (isLetter(this.peek()) || isDigit(this.peek())) c += this.advance();
      return { kind: this.keywords.includes(c) ? "keyword" : "name", value: c };
    }
    if (c === "'") {
      const start = this.position;
      while (this.peek() !== "'") this.advance();
      this.advance();
      return { kind: "quoted", value: this.text.substring(start, this.position - 1) };
    }
    if ("<>=!".includes(c) && this.peek() === "=") c += this.advance();
    return { kind: "symbol", value: c };
  }
}

function makeSource(count) {
  const words = ["if", "else", "while", "return", "function", "(", ")", "{", "}\n", "=", "==", "<=",
    "+", ";\n", "'a short message'", "# a remark on the line above\n"];
  const names = ["i", "total", "row_count", "customerName"];
  let text = "";
  for (let i = 0; i < count; i++) {
    const roll = rnd(10);
    if (roll < 6) text += words[rnd(16)] + " ";
    else if (roll < 9) text += names[rnd(4)] + rnd(50) + " ";
    else text += rnd(100000) + " ";
  }
  return text;
}

const uses = new Map();
function worth({ kind, value }) {
  switch (kind) {
    case "name": {
      const count = (uses.get(value) ?? 0) + 1;
      uses.set(value, count);
      return count;
    }
    case "keyword": return value.length * 3;
    case "number": return value;
    case "quoted": return value.length;
    default: return value === "==" ? 7 : 1;
  }
}

const source = makeSource(50000);
let digest = 0;
for (let pass = 0; pass < 80; pass++) {
  const lexer = new Lexer(source);
  const tokens = [];
  for (let token; (token = lexer.next());) tokens.push(token);
  for (const token of tokens) digest += worth(token);
}
console.log(`bytes ${source.length} names ${uses.size} digest ${digest}`);
