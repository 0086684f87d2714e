// Books meeting rooms: Result with ?, Option, an enum of refusals, and a small box or null.
let seed = 42;
function rnd(n) {
  seed = seed * 48271 % 2147483647;
  return seed % n;
}

const ok = (value) => ({ ok: true, value });
const refuse = (error) => ({ ok: false, error });

class Span {
  constructor(start, end) { this.start = start; this.end = end; }
  minutes() { return this.end - this.start; }
  overlap(other) {
    const start = Math.max(this.start, other.start);
    const end = Math.min(this.end, other.end);
    return start < end ? new Span(start, end) : null;
  }
}

class Room {
  bookings = [];
  constructor(number, seats) { this.number = number; this.seats = seats; }
  firstClash(span) {
    for (const booking of this.bookings) {
      const shared = booking.overlap(span);
      if (shared) return shared;
    }
    return null;
  }
}

function checkTime(start, minutes) {
  if (start + minutes > 1080) return refuse({ kind: "late", minutes: start + minutes - 1080 });
  return ok(new Span(start, start + minutes));
}

function checkSeats(room, people) {
  if (people > room.seats) return refuse({ kind: "crowd", people: people - room.seats });
  return ok(room.seats - people);
}

function book(room, start, minutes, people) {
  const span = checkTime(start, minutes);
  if (!span.ok) return span;
  const spare = checkSeats(room, people);
  if (!spare.ok) return spare;
  const shared = room.firstClash(span.value);
  if (shared) return refuse({ kind: "clash", room: room.number, minutes: shared.minutes() });
  room.bookings.push(span.value);
  return ok(span.value.minutes() * spare.value);
}

const rooms = [];
for (let i = 0; i < 40; i++) rooms.push(new Room(i, 4 + rnd(12)));
let waste = 0, late = 0, crowd = 0, clashes = 0;
for (let day = 0; day < 4000; day++) {
  for (const room of rooms) room.bookings = [];
  for (let i = 0; i < 1000; i++) {
    const result = book(rooms[rnd(40)], 480 + 15 * rnd(40), 15 + 15 * rnd(6), 2 + rnd(8));
    if (result.ok) waste += result.value;
    else if (result.error.kind === "late") late += result.error.minutes;
    else if (result.error.kind === "crowd") crowd += result.error.people;
    else clashes += result.error.room + result.error.minutes;
  }
}
console.log(`waste ${waste} late ${late} crowd ${crowd} clashes ${clashes}`);
