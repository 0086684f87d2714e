#!/bin/bash
# The call stack after an uncaught error has the line of each call, whatever handlers it passed.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

cat > main.hako <<'END'
function fail() { raise("ValueError", "bad") }
function guarded(depth) {
  { depth > 0 ? guarded(depth - 1) :
      fail()
  } catch (IndexError e) { print("not this one") }
}
function tidy() {
  fini { print("second") }
  { guarded(1) }
  cleanup { print("first") }
}
function again(e) { raise(e) }
function explicit() {
  { tidy() }
  catch (e) { raise(e) }
}
function main() {
  { explicit() }
  catch (e) { again(e) }
}
END
mirc -g -O0 main.hako -o app
for engine in ./app "mirvm main.hako"; do
    read -ra command <<< "$engine"
    ends 1 "main.hako:1: ValueError: bad" "${command[@]}"
    equal "fail:1 guarded:4 guarded:3 tidy:9 explicit:14 main:18 again:12 main:19" \
        "$(sed -n 's/^  in \(.*\) at main.hako/\1/p' <<< "$printed" | xargs)"
done
