-- A small program in two files, which several tests share.
local client = require("client")

client.write("lib/shelf.hako", [[
// Things to read.

// A book on the shelf.
box Book {
  title // As it is printed.
  pages
  birth(title, pages = 100) {
    me.title = title
    me.pages = pages
  }
  // How long it takes,
  // in hours.
  duration(speed) { return me.pages / speed }
  label() { return "book " + me.title }
}

box Novel from Book {
  label() { return "novel " + me.title }
}

box Film {
  birth(title) { me.title = title }
  duration(speed) { return 2.5 / speed }
}

enum Cover {
  Soft
  Hard { weight }
}

const LIMIT = 3

function unused(thing) { return thing.pages }
]])

client.open("main.hako", [[
using "lib/shelf.hako"
using std.math

function weigh(cover: Cover) {
  return match cover {
    Soft => 0
    Hard { weight } => weight
  }
}

local book = new Book("Emma")
local film = new Film("Up")
local books = [book, new Novel("Kim", 300)]
for item in books {
  print(`${item.label()} ${item.duration(50)}`)
}
print(film.duration(2) + film.title.length())
print(books.map(fn(each) { each.title }))
print(weigh(Cover::Hard { weight: LIMIT }) + Math.abs(-1))
print(book.is("Book"))
]])
