local client = require("client")
local equal = client.equal
local folder = vim.env.PREFIX .. "/share/mir14/highlighting/"

vim.opt.runtimepath:append(folder .. "vim")
vim.cmd("runtime! ftdetect/mir14.vim")

local function check(name, text, groups)
  client.write(name, text)
  vim.cmd("silent edit " .. name)
  for word, group in pairs(groups) do
    vim.fn.cursor(1, 1)
    local place = vim.fn.searchpos("\\V\\C" .. word, "cW")
    local id = vim.fn.synID(place[1], place[2], true)
    equal({ word, group }, { word, vim.fn.synIDattr(id, "name") })
  end
end

check("sample.hako", [[
using std.math // note
const Top = 0x1f
local text = `sum ${add(%{"key" => 1.5}, null)} rest` + shape.match
]], {
  using = "nyashImport", std = "nyashModule", note = "nyashComment", const = "nyashDeclaration",
  Top = "nyashType", ["0x1f"] = "nyashNumber", sum = "nyashTemplate", add = "nyashCall",
  key = "nyashString", null = "nyashConstant", rest = "nyashTemplate", match = "nyashMember",
})
check("sample.mir", [[
func main(): int {
again(%n) catch failed: // note
  %ret = binop add %n, -1.5
  jump again("text")
}
]], {
  func = "mirDeclaration", main = "mirCall", again = "mirLabel", note = "mirComment",
  ret = "mirRegister", binop = "mirInstruction", add = "mirOperator", ["1.5"] = "mirNumber",
  text = "mirString",
})

-- Each grammar is where the manifest says, and both kinds know every instruction.
local function read_json(name)
  return vim.fn.json_decode(vim.fn.readfile(folder .. "textmate/" .. name))
end
local grammars = {}
for _, entry in ipairs(read_json("package.json").contributes.grammars) do
  grammars[entry.language] = read_json(entry.path)
  equal(entry.scopeName, grammars[entry.language].scopeName)
end
local opcodes = package.searchpath("client", package.path):gsub("client.lua$", "")
  .. "../../toolchain/mir/opcodes.def"
for opcode in table.concat(vim.fn.readfile(opcodes)):gmatch('OPCODE%([%u_]+, "(%l+)"') do
  client.holds(opcode, vim.inspect(grammars.mir.patterns))
  check(opcode .. ".mir", opcode, { [opcode] = "mirInstruction" })
end
