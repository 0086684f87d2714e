// Stresses building a large text: HTML tables of padded numbers and escaped names, row by row.
"use strict";
let state = 20240229;

function below(n) {
  state = (state * 48271) % 2147483647;
  return state % n;
}

const entities = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

function cell(content) {
  return `<td>${content}</td>`;
}

function padded(number, width) {
  return `${number}`.padStart(width, "0");
}

function table(names, rows) {
  const lines = ["<table>\n"];
  for (let row = 0; row < rows; row++) {
    let line = row % 2 === 0 ? '<tr class="even">' : "<tr>";
    line += cell(padded(row, 6));
    line += cell(names[below(6)].replace(/[&<>]/g, (letter) => entities[letter]));
    line += cell(below(500));
    line += cell(`${below(10000)}.${padded(below(100), 2)}`);
    lines.push(`${line}</tr>\n`);
  }
  lines.push("</table>\n");
  return lines.join("");
}

function main() {
  const names = ["bolts & nuts", "washer", "pipe <10 mm>", "copper wire", "R&D sample", "hinge"];
  let length = 0;
  let check = 0;
  for (let round = 0; round < 20; round++) {
    const text = table(names, 100000);
    length += text.length;
    for (let i = 0; i < text.length; i += 97) check = (check * 31 + text.charCodeAt(i)) % 1000003;
  }
  console.log(`${length}\n${check}`);
}

main();
