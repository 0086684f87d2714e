-- Sources, import paths and warning flags come from the CMake project.
local client = require("client")
local equal, holds = client.equal, client.holds

client.write("CMakeLists.txt", [[
cmake_minimum_required(VERSION 3.22)
project(Sample C)
find_package(Mir14 REQUIRED)
add_mir_executable(app src/main.hako src/greet.hako)
target_include_directories(app PRIVATE "third party")
]])
client.write("third party/names.hako", 'function name() { return "Ida" }\n')
client.write("src/greet.hako", 'function greet(who) { return "Hello, " + who }\n')
client.open("src/main.hako", 'using "names.hako"\nprint(greet(name()))\n')
holds("cannot find 'names.hako'", client.diagnostics()[1])

local log = vim.fn.system({ "cmake", "-Bbuild", "-GNinja", "-DMir14_DIR=" .. vim.env.PREFIX })
assert(vim.v.shell_error == 0, log)
vim.cmd("silent write")
client.wait_until(function() return #client.shown(0) == 0 end, "the project to be found")
equal({ "names.hako:1:name" }, client.definition("(|name()"))
client.open("src/greet.hako")
equal("parameter who: string", client.hover("+ |who"))
client.rename("|greet", "welcome")
holds("print(welcome(name()))", client.text("src/main.hako"))
