-- Drives Neovim's own client. Places are given as text to search for, with | at the cursor, and
-- answers come back as plain strings, so that a test reads like what a user would see.
local client = {}

local PATIENCE = 120000 -- In milliseconds. Only a failure takes that long.
local server
local versions = {} -- Of the latest diagnostics, by URI.

function client.equal(expected, found)
  if not vim.deep_equal(expected, found) then
    error(("expected %s\nfound %s"):format(vim.inspect(expected), vim.inspect(found)), 2)
  end
end

function client.holds(part, text)
  if not (text or ""):find(part, 1, true) then
    error(("expected %q in %s"):format(part, vim.inspect(text)), 2)
  end
end

function client.wait_until(condition, what)
  assert(vim.wait(PATIENCE, condition, 2), "gave up waiting for " .. what)
end

function client.write(name, text)
  vim.fn.mkdir(vim.fn.fnamemodify(name, ":h"), "p")
  local file = assert(io.open(name, "wb"))
  file:write(text)
  file:close()
end

local function note_diagnostics(failure, result, context, config)
  vim.lsp.diagnostic.on_publish_diagnostics(failure, result, context, config)
  versions[result.uri] = result.version
end

local function start()
  server = vim.lsp.get_client_by_id(vim.lsp.start_client({
    cmd = { "mirls" },
    root_dir = vim.fn.getcwd(),
    flags = { debounce_text_changes = 0 },
    handlers = { ["textDocument/publishDiagnostics"] = note_diagnostics },
  }))
  client.wait_until(function() return server.initialized end, "the server")
  vim.api.nvim_create_autocmd("BufReadPost", {
    callback = function(event) vim.lsp.buf_attach_client(event.buf, server.id) end,
  })
end

-- Makes the file's buffer the current one, after writing the file if there is a text.
function client.open(name, text)
  if text then client.write(name, text) end
  if not server then start() end
  vim.cmd("silent edit " .. vim.fn.fnameescape(name))
end

function client.text(name)
  local buffer = name and vim.fn.bufadd(name) or 0
  if name then vim.fn.bufload(buffer) end
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n") .. "\n"
end

-- The row and the column, from 0, of the mark in the first match.
local function find(place)
  local before, after = place:match("^(.-)|(.*)$")
  local text = client.text()
  local first = assert(text:find(before .. after, 1, true), "there is no " .. place)
  local head = text:sub(1, first - 1) .. before
  return select(2, head:gsub("\n", "")), #head:match("[^\n]*$")
end

-- Changes the buffer, and leaves the file as it is.
function client.replace(old, new)
  local row, column = find("|" .. old)
  local last_row, last_column = find(old .. "|")
  vim.api.nvim_buf_set_text(0, row, column, last_row, last_column, vim.split(new, "\n"))
end

-- Gives the result, and the message of any error.
function client.ask(method, place, parameters)
  parameters = parameters or {}
  parameters.textDocument = vim.lsp.util.make_text_document_params()
  if place then
    local row, column = find(place)
    local character = vim.lsp.util.character_offset(0, row, column, "utf-16")
    parameters.position = { line = row, character = character }
  end
  local response = assert(server.request_sync(method, parameters, PATIENCE, 0))
  return response.result, response.err and response.err.message
end

-- "file:line:text" for each, where the text is what the range covers.
local function describe(locations)
  return vim.tbl_map(function(location)
    local buffer, range = vim.uri_to_bufnr(location.uri), location.range
    vim.fn.bufload(buffer)
    local line = vim.api.nvim_buf_get_lines(buffer, range.start.line, range.start.line + 1, true)[1]
    local text = line:sub(vim.str_byteindex(line, range.start.character, true) + 1,
      vim.str_byteindex(line, range["end"].character, true))
    return ("%s:%d:%s"):format(vim.fn.fnamemodify(location.uri, ":t"), range.start.line + 1, text)
  end, locations)
end

function client.hover(place)
  local result = client.ask("textDocument/hover", place)
  return result and (result.contents.value:gsub("^```%a+\n", ""):gsub("\n```\n?", ""))
end

function client.definition(place)
  return describe(client.ask("textDocument/definition", place))
end

function client.references(place)
  local parameters = { context = { includeDeclaration = true } }
  return describe(client.ask("textDocument/references", place, parameters))
end

-- The items by their labels.
function client.completions(place)
  local items = {}
  for _, item in ipairs(client.ask("textDocument/completion", place)) do
    items[item.label] = item
  end
  return items
end

-- The active signature, with the active parameter between < and >.
function client.signature(place)
  local help = client.ask("textDocument/signatureHelp", place)
  if not help then return nil end
  local signature = help.signatures[help.activeSignature + 1]
  local label, ends = signature.label, signature.parameters[help.activeParameter + 1].label
  return ("%s<%s>%s"):format(label:sub(1, ends[1]), label:sub(ends[1] + 1, ends[2]),
    label:sub(ends[2] + 1))
end

function client.rename(place, name)
  local edit, refusal = client.ask("textDocument/rename", place, { newName = name })
  assert(edit, refusal)
  vim.lsp.util.apply_workspace_edit(edit, "utf-16")
end

function client.refusal(place, name)
  return select(2, client.ask("textDocument/rename", place, { newName = name }))
end

function client.format()
  local edits, refusal = client.ask("textDocument/formatting", nil, { options = { tabSize = 8 } })
  vim.lsp.util.apply_text_edits(edits or {}, vim.api.nvim_get_current_buf(), "utf-16")
  return refusal
end

-- "line:text: message" for each that the buffer shows.
function client.shown(buffer)
  return vim.tbl_map(function(item)
    local line = vim.api.nvim_buf_get_lines(buffer, item.lnum, item.lnum + 1, false)[1] or ""
    return ("%d:%s: %s"):format(item.lnum + 1, line:sub(item.col + 1, item.end_col), item.message)
  end, vim.diagnostic.get(buffer))
end

-- Waits for those of the current buffer's text.
function client.diagnostics()
  local buffer = vim.api.nvim_get_current_buf()
  client.wait_until(function()
    return versions[vim.uri_from_bufnr(buffer)] == vim.lsp.util.buf_versions[buffer]
  end, "diagnostics")
  return client.shown(buffer)
end

-- Saves every buffer, and gives what the program prints.
function client.output_of(name)
  vim.cmd("silent wall")
  return vim.fn.system({ "mirvm", name })
end

local function stop()
  if not server then return end
  assert(not server.is_stopped(), "the server has ended")
  server.stop()
  client.wait_until(server.is_stopped, "the server to end")
end

function client.run(name)
  vim.o.hidden = true
  local is_passed, failure = xpcall(function()
    require(name)
    stop()
  end, debug.traceback)
  if is_passed then vim.cmd("qall!") end
  io.stderr:write(failure, "\n")
end

return client
