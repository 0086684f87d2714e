#!/bin/bash
# commands.sh BIN IS_SANITIZED: tasks beside standard input, signals from outside, and linking.
# shellcheck source=tests/runner/checks.sh
source "$(dirname "$0")/../../runner/checks.sh"
bin=$1
cd "$scratch"

# Only another task supplies the input, and a read that is cancelled loses none of it.
cat > input.hako << 'END'
using std.csv
using std.io
using std.task

IO.writeFile("fifo", "he")
print(Task.timeout(5, fn() { IO.readLine() }) catch (e) { e.kind() })
Task.spawn(fn() { IO.writeFile("fifo", "llo\n") })
print(IO.readLine())
Task.spawn(fn() { IO.writeFile("fifo", "first,second\n") })
print(Csv.fromInput().delimiter(",").next())
END
mkfifo fifo
prints $'TimeoutError\nhello\n[first, second]' "$bin/mirvm" input.hako <> fifo

# A signal that is waited for runs cleanups. Afterwards it ends the program, and keeps its output.
cat > term.hako << 'END'
using std.process
using std.signal
using std.task

function terminate() { Process.run(["sh", "-c", "kill -TERM $PPID"]) }

function serve() {
  local signals = new Signals(["TERM"])
  fini { print("cleaned up") }
  Task.spawn(terminate)
  print(signals.receive())
}

serve()
terminate()
Task.sleep(600_000)
END
ends 143 $'TERM\ncleaned up' "$bin/mirvm" term.hako

if [[ $2 = OFF ]]; then
    "$bin/mirc" -O0 --static term.hako -o term
    ends 143 $'TERM\ncleaned up' ./term
fi

# A server that was killed can listen at its path again.
cat > killed.hako << 'END'
using "plugins/tcp.mir"
using std.process

local listener = tcp.listenUnix("service")
Process.run(["sh", "-c", "echo listening; kill -KILL $PPID"], %{"stdout" => "inherit"})
END
ends 137 listening "$bin/mirvm" killed.hako
test -S service
ends 137 listening "$bin/mirvm" killed.hako

# Endless recursion in a task ends the program with a message, while main waits in a plugin.
cat > deep.hako << 'END'
using std.task

function dive(depth) { return dive(depth + 1) + 1 }
Task.spawn(fn() { dive(0) })
Task.sleep(600_000)
END
ends 1 "error: out of stack" "$bin/mirvm" deep.hako

# With too few descriptors to start the loop, spawning is an error, and can be tried again.
cat > scarce.hako << 'END'
using "plugins/tcp.mir"
using std.task

local listeners = []
try { loop { listeners.push(new TcpListener("127.0.0.1", 0)) } } catch (IOError e) {}
local task
while (task = Task.spawn(fn() { "started" }) catch (IOError e) { null }) == null {
  listeners.pop().close()
}
print(task.join())
END
(ulimit -n 64 && prints started "$bin/mirvm" scarce.hako)

# Only the plugin for tasks needs libuv.
for plugin in tcp process; do
    lacks libuv "$(ldd "$bin/../lib/mir14/plugins/$plugin.mir14.so")"
done
