// Stresses boxes in containers: an event simulation of jobs that queue at a network of stations.
"use strict";
let state = 20240229;

function below(n) {
  state = (state * 48271) % 2147483647;
  return state % n;
}

function before(event, other) {
  return event.time < other.time || (event.time === other.time && event.order < other.order);
}

// A binary heap, with the earliest event first.
class Agenda {
  constructor() {
    this.events = [];
  }
  add(event) {
    const events = this.events;
    let i = events.length;
    events.push(event);
    for (; i > 0 && before(event, events[(i - 1) >> 1]); i = (i - 1) >> 1) {
      events[i] = events[(i - 1) >> 1];
    }
    events[i] = event;
  }
  next() {
    const events = this.events;
    const first = events[0];
    const last = events.pop();
    const count = events.length;
    if (count === 0) return first;
    let i = 0;
    while (2 * i + 1 < count) {
      let child = 2 * i + 1;
      if (child + 1 < count && before(events[child + 1], events[child])) child++;
      if (!before(events[child], last)) break;
      events[i] = events[child];
      i = child;
    }
    events[i] = last;
    return first;
  }
}

class Simulation {
  constructor(size) {
    this.agenda = new Agenda();
    this.stations = Array.from({ length: size }, () => ({ queue: [], busy: false, served: 0 }));
    this.now = 0;
    this.scheduled = 0;
    this.finished = 0;
    this.delay = 0;
  }
  serve(station, job) {
    station.busy = true;
    this.agenda.add({ time: this.now + 1 + below(1000), order: ++this.scheduled, station, job });
  }
  send(job) {
    const station = this.stations[below(this.stations.length)];
    if (station.busy) station.queue.push(job);
    else this.serve(station, job);
  }
  admit() {
    this.send({ born: this.now, visits: 1 + below(6) });
  }
  step() {
    const { time, station, job } = this.agenda.next();
    this.now = time;
    station.served++;
    station.busy = false;
    if (station.queue.length > 0) this.serve(station, station.queue.shift());
    if (--job.visits > 0) {
      this.send(job);
    } else {
      this.finished++;
      this.delay += this.now - job.born;
      this.admit();
    }
  }
}

const simulation = new Simulation(1000);
for (let i = 0; i < 4000; i++) simulation.admit();
while (simulation.finished < 1000000) simulation.step();
console.log(`${simulation.now}\n${simulation.delay}\n${simulation.stations[0].served}`);
