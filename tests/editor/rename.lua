local client = require("client")
local equal, holds = client.equal, client.holds
require("shop")
client.write("other.hako", 'using "lib/shelf.hako"\nprint(new Book("Ulysses").duration(10))\n')
local output = client.output_of("main.hako")
holds("novel Kim 6", output)

client.rename("item.|duration", "hours")
holds("  hours(speed) { return me.pages", client.text("lib/shelf.hako"))
holds("  duration(speed) { return 2.5", client.text("lib/shelf.hako"))
holds(".hours(10)", client.text("other.hako"))
holds("film.duration(2)", client.text())

client.rename("each.|title", "name")
holds("me.name = title", client.text("lib/shelf.hako"))
holds("birth(title) { me.title = title }", client.text("lib/shelf.hako"))
client.rename("item.|label", "caption")
holds('caption() { return "novel " + me.name }', client.text("lib/shelf.hako"))
client.rename("new |Book", "Volume")
holds('book.is("Volume")', client.text())
client.rename("|weight: LIMIT", "grams")
holds("Hard { grams: weight } => weight", client.text())
client.rename("|grams: LIMIT", "load")
holds("Hard { load: weight } => weight", client.text())
client.rename("|Cover::", "Binding")
holds("weigh(cover: Binding)", client.text())
client.rename("for |item", "größe")
client.rename("|LIMIT", "MOST")
client.rename("|weigh(Binding", "mass")
client.rename("|Soft", "Paper")
equal(output, client.output_of("main.hako"))
equal("10\n", client.output_of("other.hako"))

holds("standard library", client.refusal("Math.|abs", "size"))
holds("built in", client.refusal("|length", "size"))
holds("not a name", client.refusal("local |film", "two words"))
holds("would be an error", client.refusal("local |film", "while"))
holds("already declared", client.refusal("local |film", "book"))
holds("already a 'Volume.caption'", client.refusal(".|hours", "caption"))
holds("looks for", client.refusal(".|caption", "toString"))
holds("nothing here", client.refusal("|return", "give"))

client.open("unsafe.hako", [[
box Bag {
  size() { return 1 }
  get(index) { return index }
  values() { return [1] }
}
box Point { x = 1 }
box Cat { speak() { return "miaow" } }
box Dog { speak() { return "woof" } }
box Pair { left = 1  right = 2 }
export function area(side: int): int { return side * side }
local outer = 1
for value in [new Bag(), "text"] {
  local inner = 2
  print(value.size() + outer + inner)
}
for value in new Bag() { print(new Bag()[value]) }
print(field_names(new Point()))
for pet in [new Cat(), new Dog()] { print(pet.speak()) }
local Pair { left, right } = new Pair()
print(left + right)
local { depth } = %{"depth" => 3}
print(depth)
]])
holds("may also mean 'string.size'", client.refusal("|size", "count"))
holds("unsafe.hako:16 uses 'get'", client.refusal("|get", "at"))
holds("unsafe.hako:16 uses 'values'", client.refusal("|values", "items"))
holds("unsafe.hako:17 uses 'x'", client.refusal("{ |x", "y"))
holds("exported", client.refusal("|area", "square"))
holds("change what the code at unsafe.hako:14 means", client.refusal("|inner", "outer"))
client.rename("|speak", "talk")
holds('box Dog { talk() { return "woof" } }', client.text())
client.rename("print(|left", "first")
holds("local Pair { left: first, right }", client.text())
client.rename("print(|depth", "level")
holds("local { depth: level }", client.text())
client.replace("print(first", "print(first +* ")
holds("put the errors right first", client.refusal("|talk", "speak"))
