local client = require("client")
local equal, holds = client.equal, client.holds

client.write("counter.mir", [[
// Counts things.
box Counter { count }
box Fast from Counter {}

// Adds to the count.
func Counter.add(%me, %step) {
  %old = boxcall %me.count
  %new = binop add %old, %step
  boxcall %me.count = %new
  ret %new
}

func make() {
  %made = call new Fast()
  boxcall %made.count = 0
  ret %made
}
]])
client.open("main.mir", [[
use "counter.mir"

func main() {
  %counter = call make()
  jump again
again:
  %total = boxcall %counter.add(2)
  %more = compare lt %total, 5
  branch %more, again, done
done:
  call print(%total)
  ret 0
}
]])
equal({}, client.diagnostics())
equal("%counter: Fast", client.hover("boxcall |%counter"))
equal("func Counter.add(%step: int): int\nAdds to the count.", client.hover(".|add"))
equal({ "counter.mir:13:make" }, client.definition("|make"))
equal({ "counter.mir:1:" }, client.definition('"|counter.mir'))
equal({ "main.mir:5:again", "main.mir:6:again", "main.mir:9:again" }, client.references("|again"))
equal("func Counter.add(<%step: int>): int", client.signature("add(|2"))

client.replace("counter.add(2)", "counter.")
local members = client.completions("%counter.|")
assert(members.add and members.count and not members.make)
client.replace("%counter.", "%counter.add(2)")
client.replace("print(%total)", "print(%)")
local registers = client.completions("print(%|)")
assert(registers.total and not registers.made)
holds("11:", client.diagnostics()[1])
client.replace("print(%)", "print( %total )")
equal(nil, client.format())
holds("  call print(%total)\n", client.text())

-- A rename reaches both languages.
client.write("user.hako",
  'using "counter.mir"\nprint(make().add(1) + new Fast().is("Counter").toInteger())\n')
client.rename(".|add", "bump")
client.rename("%|total", "%sum")
client.rename("|done", "finish")
client.open("counter.mir")
client.rename("{ |count", "tally")
client.rename("box |Counter", "Meter")
holds("func Meter.bump(%me, %step) {\n  %old = boxcall %me.tally", client.text())
equal("6\n", client.output_of("main.mir"))
equal("2\n", client.output_of("user.hako"))
