-- Stresses building a large text: HTML tables of padded numbers and escaped names, row by row.
local function show(n) print(string.format("%d", n)) end

local state = 20240229

local function below(n)
  state = state * 48271 % 2147483647
  return state % n
end

local entities = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }

local function build_table(names, rows)
  local pieces, count = {}, 0
  local function write(piece)
    count = count + 1
    pieces[count] = piece
  end
  local function cell(content) write("<td>" .. content .. "</td>") end
  write("<table>\n")
  for row = 0, rows - 1 do
    write(row % 2 == 0 and '<tr class="even">' or "<tr>")
    cell(string.format("%06d", row))
    cell((names[below(6) + 1]:gsub("[&<>]", entities)))
    cell(below(500))
    cell(string.format("%d.%02d", below(10000), below(100)))
    write("</tr>\n")
  end
  write("</table>\n")
  return table.concat(pieces)
end

local names = { "bolts & nuts", "washer", "pipe <10 mm>", "copper wire", "R&D sample", "hinge" }
local length, check = 0, 0
for _ = 1, 20 do
  local text = build_table(names, 100000)
  length = length + #text
  for i = 1, #text, 97 do check = (check * 31 + text:byte(i)) % 1000003 end
end
show(length)
show(check)
