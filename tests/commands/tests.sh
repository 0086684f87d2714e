#!/bin/bash
# Which functions are tests, how they run in place of main, and what a failure shows.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

cat > prices.hako <<'END'
function double(n) { return n * 2 }
function testImported() { assert(double(2) == 4) }
END
cat > parts.mir <<'END'
private func test_private() {
  ret
}
END
cat > main.hako <<'END'
using "prices.hako"
using std.assert
const LIMIT = double(3)
global runs = 0
function testAlone() { runs += 1; assert(runs == 1 && LIMIT == 6) }
function testBit(number, bit) { return number >> bit & 1 }
function testLambda() { Assert.raises("DivisionByZero", fn() { 1 / (LIMIT - 6) }) }
function testCompares() { assert(LIMIT > 0 && `${LIMIT}` == LIMIT) }
function testExplains() { assert(double(2) < 3.5, "too large") }
function testPlain() { assert([1].contains(2)) }
function testEqual() { Assert.equal([1, double(1)], [1, 3]) }
function testReturns() { return double(1) == 3 }
static box Suite { testMethod() { assert(true) } }
box Plain { testNothing() { assert(false) } }
print("the script")
assert(LIMIT == 7)
END

names=$(mirc --emit=tests main.hako parts.mir | sort | xargs)
equal "Suite.testMethod testAlone testCompares testEqual testExplains testImported testLambda \
testPlain testReturns test_private" "$names"

mirc --tests main.hako parts.mir -o runner
for engine in ./runner "mirvm --tests main.hako parts.mir --"; do
    read -ra run <<< "$engine"
    prints $'ok testAlone\nok Suite.testMethod\nok testImported\nok test_private\nok testLambda' \
        "${run[@]}" testAlone Suite.testMethod testImported test_private testLambda
    complains 'main.hako:8: AssertionError: assertion failed: "6" == 6' "${run[@]}" testCompares
    complains 'main.hako:9: AssertionError: too large: 4 < 3.5' "${run[@]}" testExplains
    complains 'main.hako:10: AssertionError: assertion failed' "${run[@]}" testPlain
    complains 'main.hako:11: AssertionError: expected [1, 3], found [1, 2]' "${run[@]}" testEqual
    complains 'main.hako:12: AssertionError: testReturns returned false' "${run[@]}" testReturns
    complains 'no test is named testBit' "${run[@]}" testBit
done

# Otherwise the program is as it was, unless it has no entry point.
ends 1 $'the script\nmain.hako:16: AssertionError: assertion failed\n' mirvm main.hako
prints "ok testImported" mirvm prices.hako
prints "ok testImported" mirc --run -O0 prices.hako
lacks "(tests)" "$(mirc --emit=mir prices.hako)"

echo 'function helper() {}' > none.hako
complains "the program has no function 'main'" mirvm none.hako
complains "the program has no tests" mirc --tests none.hako
cp parts.mir more.mir
complains "two tests are named 'test_private'" mirvm --tests parts.mir more.mir
ends 2 "--tests cannot be combined with --emit=mir" mirc --tests --emit=mir main.hako
