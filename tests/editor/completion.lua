local client = require("client")
local equal = client.equal
require("shop")

-- Types a line in the loop, asks with the cursor at its |, and takes the line out again.
local function typing(line, ask)
  local typed = "\n  " .. line:gsub("|", "") .. "\n"
  client.replace("in books {\n", "in books {" .. typed)
  local answer = ask("in books {\n  " .. line)
  client.replace("in books {" .. typed, "in books {\n")
  return answer
end

local function offers(line, wanted, unwanted)
  local items = typing(line, client.completions)
  for name in wanted:gmatch("%S+") do assert(items[name], line .. " lacks " .. name) end
  for name in unwanted:gmatch("%S+") do assert(not items[name], line .. " offers " .. name) end
  return items
end

local items = offers("book.|", "title pages duration label toString", "birth length weigh")
equal("Book.duration(speed: int): int", items.duration.detail)
equal("How long it takes,\nin hours.", items.duration.documentation.value)
offers("film.du|", "title duration", "pages label")
offers("print(str(item.title.|", "toUpper split", "title push")
offers("if books[0]?.|", "pages", "push")
offers("local text = `${books.|", "push map filter", "title toUpper")
offers("books.each(fn(one) { one.| })", "pages", "push")
offers('%{"width" => 1}.|', "width keys entries", "push")
offers("book.| = 1", "pages", "push")
offers("Cover::|", "Soft Hard", "title")
offers("using std.|", "math collections", "title")
offers("Math.|", "abs floor", "title")
offers("match Cover::Soft { Cover::|", "Soft Hard", "title")
offers("|", "item book weigh Book LIMIT print return", "cover each title")
offers("print(bo|", "book books Book", "cover")
equal({}, typing("// book.|", client.completions))
equal({}, typing('print("book.|")', client.completions))

equal("Book.duration(<speed: int>): int", typing("book.duration(|", client.signature))
equal("Book.birth(title: string, <pages: int = 100>)",
  typing('new Book("a, b", |', client.signature))
equal("string.substring(int, <int>): string",
  typing("print(film.title.substring([1, 2][0], |))", client.signature))
client.holds("<transform", typing("books.map(|str)", client.signature))
equal(nil, typing("book.duration(1)|", client.signature))

client.open("lib/shelf.hako")
client.replace('"novel " + me.title', '"novel " + me.')
local own = client.completions('"novel " + me.|')
assert(own.pages and own.label and not own.push)

-- Every beginning of a program is answered for.
local source = client.text("main.hako")
client.open("typed.hako", "\n")
for length = 1, #source, 7 do
  vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(source:sub(1, length), "\n"))
  for _, method in ipairs({ "completion", "signatureHelp", "hover" }) do
    local _, failure = client.ask("textDocument/" .. method, source:sub(1, length) .. "|")
    equal(nil, failure)
  end
end
