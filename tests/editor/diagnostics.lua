local client = require("client")
local equal, holds = client.equal, client.holds
require("shop")
local main = vim.api.nvim_get_current_buf()
equal({}, client.diagnostics())

-- A slip that only inference finds, with its note and its fix.
client.replace("film.title", "film.titel")
holds("17:titel: ", client.diagnostics()[1])
local warning = vim.diagnostic.get(0)[1]
equal(vim.diagnostic.severity.WARN, warning.severity)
local line = { line = warning.lnum, character = 0 }
local fixes = client.ask("textDocument/codeAction", nil,
  { range = { start = line, ["end"] = line }, context = { diagnostics = {} } })
equal("Write 'title'", fixes[1].title)
holds("main.hako", fixes[1].diagnostics[1].relatedInformation[1].location.uri)
vim.lsp.util.apply_workspace_edit(fixes[1].edit, "utf-16")
equal({}, client.diagnostics())

-- Independent errors show together, and the rest of the file is still understood.
client.replace("Soft => 0", "Soft => 0 +* 1")
client.replace("print(book.is", "print(boko.is")
equal(2, #client.diagnostics())
equal("local film: Film", client.hover("local |film"))
holds("expected an expression", client.format())
client.replace("0 +* 1", "0")
client.replace("boko", "book")
equal({}, client.diagnostics())

-- An unsaved import counts, until its buffer is given up.
client.open("lib/shelf.hako")
client.replace("const LIMIT", "const MOST")
client.wait_until(function() return #client.shown(main) > 0 end, "the importer's error")
holds("19:LIMIT: unknown name", client.shown(main)[1])
client.replace("thing.pages", "thnig.pages") -- No call reaches this.
holds("33:thnig: unknown name", table.concat(client.diagnostics()))
vim.cmd("bwipeout!")
client.wait_until(function() return #client.shown(main) == 0 end, "the error to go")

client.open("untidy.hako", "// Kept.\nlocal  n=1\nif n>0{print( n )}\nprint(n)\n")
equal(nil, client.format())
equal("// Kept.\nlocal n = 1\nif n > 0 { print(n) }\nprint(n)\n", client.text())
