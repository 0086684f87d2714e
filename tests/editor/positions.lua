-- One program, saved in each of the ways that editors save.
local client = require("client")
local equal = client.equal

local library = '/* 😀é */ box 箱 { größe = "𝄞" }\n'
local program = 'using "%s"\nlocal 名前 = "😀😀"  print(名前 + "é𝄞" + new 箱().größe)\n'
local mark = "\239\187\191"
local variants = {
  plain = function(text) return text end,
  crlf = function(text) return (text:gsub("\n", "\r\n")) end,
  ["marked é%"] = function(text) return mark .. text:gsub("\n", "\r\n") end,
  unended = function(text) return text:sub(1, -2) end,
}

for folder, save in pairs(variants) do
  client.write(folder .. "/box.hako", save(library))
  client.open(folder .. "/main.hako", save(program:format("box.hako")))
  equal({}, client.diagnostics())
  equal("local 名前: string", client.hover("print(名|前"))
  equal({ "box.hako:1:größe" }, client.definition(".|größe"))
  equal({ "main.hako:2:名前", "main.hako:2:名前" }, client.references("print(|名前"))
  client.replace('"é𝄞" + ', '"é𝄞" + 無 + ')
  equal({ "2:無: unknown name '無'" }, { (client.diagnostics()[1]:gsub(";.*", "")) })
  client.replace("無 + ", "")
  client.rename(".|größe", "𝑥")
  equal('/* 😀é */ box 箱 { 𝑥 = "𝄞" }\n', client.text(folder .. "/box.hako"))
  equal(nil, client.format())
  equal("😀😀é𝄞𝄞\n", client.output_of(folder .. "/main.hako"))
end
