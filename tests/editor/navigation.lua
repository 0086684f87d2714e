local client = require("client")
local equal, holds = client.equal, client.holds
require("shop")

equal("local book: Book", client.hover("local |book"))
equal("local books: ArrayBox<Book | Novel>", client.hover("in books|"))
equal("local item: Book | Novel", client.hover("for |item"))
equal("parameter each: Book | Novel", client.hover("{ |each"))
equal("Book.duration(speed: int): int\nHow long it takes,\nin hours.", client.hover("item.|dur"))
equal("Film.duration(speed: int): float", client.hover("film.|dur"))
equal("Book.title: string\nAs it is printed.", client.hover("each.|title"))
equal("box Book\nBook.birth(title: string, pages: int = 100)\nA book on the shelf.",
  client.hover("new |Book"))
equal("const LIMIT: int", client.hover("|LIMIT"))
equal("string.length(): int", client.hover("|length"))
holds("Things to read.", client.hover('"lib/|shelf'))
equal(nil, client.hover("|match"))

equal({ "shelf.hako:13:duration" }, client.definition("item.|dur"))
equal({ "shelf.hako:23:duration" }, client.definition("film.|dur"))
equal({ "shelf.hako:14:label", "shelf.hako:18:label" }, client.definition("item.|label"))
equal({ "shelf.hako:22:title" }, client.definition("film.|title"))
equal({ "shelf.hako:26:Cover" }, client.definition("cover: |Cover"))
equal({ "shelf.hako:27:Soft" }, client.definition("|Soft"))
equal({ "shelf.hako:28:weight" }, client.definition("|weight: LIMIT"))
equal({ "main.hako:14:item" }, client.definition("${|item"))
equal({ "shelf.hako:1:" }, client.definition('"lib/|shelf'))
assert(client.definition("Math.|abs")[1]:match("^math.hako:%d+:abs$"))
assert(client.definition("books.|map")[1]:match("^collections.hako:%d+:map$"))

equal({ "shelf.hako:5:title", "shelf.hako:8:title", "shelf.hako:14:title", "shelf.hako:18:title",
  "main.hako:18:title" }, client.references("each.|title"))
equal({ "shelf.hako:4:Book", "shelf.hako:17:Book", "main.hako:11:Book", "main.hako:20:Book" },
  client.references("new |Book"))
equal(3, #client.ask("textDocument/documentHighlight", "local |books"))

-- An imported file gets its types from the program that imports it.
client.open("lib/shelf.hako")
equal("parameter speed: int", client.hover("me.pages / |speed"))
equal("me: Novel", client.hover('"novel " + |me'))
equal({ "shelf.hako:23:duration", "main.hako:17:duration" },
  client.references("|duration(speed) { return 2.5"))

local function outline(symbols)
  return table.concat(vim.tbl_map(function(symbol)
    local lines = ("%d-%d"):format(symbol.range.start.line + 1, symbol.range["end"].line + 1)
    return symbol.children and ("%s %s (%s)"):format(symbol.name, lines, outline(symbol.children))
      or symbol.name
  end, symbols), " ")
end
equal("Book 4-15 (title pages birth duration label) Novel 17-19 (label) "
  .. "Film 21-24 (birth title duration) Cover 26-29 (Soft Hard 28-28 (weight)) LIMIT unused",
  outline(client.ask("textDocument/documentSymbol")))
equal({ "Book.duration", "Film.duration" }, vim.tbl_map(function(symbol)
  return symbol.containerName .. "." .. symbol.name
end, client.ask("workspace/symbol", nil, { query = "DuRn" })))

client.open("plugin.hako", [[
using "json.mir"
using "lib/shelf.hako" as Shelf
print(json.stringify(new Shelf.Film("Up").title))
]])
assert(client.definition("json.|stringify")[1]:match("^json.mir:%d+:stringify$"))
holds("json.stringify(value, indent: int?): string\nOn one line", client.hover("json.|stringify"))
equal({ "shelf.hako:21:Film" }, client.definition("Shelf.|Film"))
equal({ "shelf.hako:1:" }, client.definition("new |Shelf"))

client.open("parsed.hako", 'using "plugins/json.mir"\nlocal data = json.parse("1")\nprint(data)\n')
equal("local data: any", client.hover("local |data"))

client.open("values.hako", [[
box Point { x }
box Other { x }
function uncalled(point: Point) { return point.x }
local sizes = %{"width" => 1.5}
local add = fn(left, right) { left + right }
for key, size in sizes { print(add(key, size)) }
]])
equal('local sizes: %{"width" => float}', client.hover("local |sizes"))
equal("local key: string", client.hover("for |key"))
equal("local add(left: string, <right: float>)", client.signature("key, |size))"))
equal({ "values.hako:1:x" }, client.definition("point.|x"))
