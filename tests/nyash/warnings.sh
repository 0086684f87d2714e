#!/bin/bash
# What would be dropped or overridden in silence gets a warning, and the flags that govern those.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

# The programs here are fragments, with other flaws than the one in question.
mirc() {
    command mirc -Wno-unused-field -Wno-unused-variable -Wno-missing-member "$@"
}

# warns PLACE NAME PROGRAM: the program, as user.hako, gets that warning and no other.
warns() {
    printf '%s\n' "$3" > user.hako
    ends 0 "$1: warning: " mirc --check user.hako
    holds "[-W$2]" "$printed"
    equal 1 "$(grep -c 'warning:' <<< "$printed")"
    equal "" "$(mirc --check "-Wno-$2" user.hako 2>&1)"
}

# accepts PROGRAM
accepts() {
    printf '%s\n' "$1" > user.hako
    equal "" "$(mirc --check -Werror user.hako 2>&1)"
}

# Entry points.
printf 'function answer() { return 42 }\nprint("set up")\n' > setup.hako
echo 'static box Main { main() { print("test") } }' | tee tested.hako > also_tested.hako
echo 'function main() { print("test") }' > has_main.hako
printf 'func main() {\n  ret 0\n}\n' > start.mir
warns setup.hako:2:1 ignored-statements 'using "setup.hako" function main() { print(answer()) }'
holds 'user.hako:1:29: note: the program starts here' "$printed"
warns user.hako:1:20 ignored-statements 'function main() {} print(1)'
warns user.hako:1:21 ignored-statements 'using "tested.hako" print(1)'
warns user.hako:1:23 ignored-statements 'using "has_main.hako" print(1)'
echo 'return 0' > returns.hako
warns user.hako:1:22 ignored-statements 'using "returns.hako" print(1)'
warns user.hako:1:30 ignored-main 'using "tested.hako" function main() {}'
holds 'tested.hako:1:19: note: the program starts here' "$printed"
warns user.hako:1:37 ignored-main 'using "setup.hako" static box App { main() {} }'
warns user.hako:1:37 ignored-main 'using "start.mir" static box Main { main() {} }'
warns user.hako:1:10 ignored-main 'function main() {} static box Main { main() {} }'
warns tested.hako:1:19 ignored-main 'using "tested.hako" using "also_tested.hako"'
accepts 'using "setup.hako" print(answer())'
accepts 'using "tested.hako" using "has_main.hako" static box Main { main() {} }'
accepts 'function main() {} main()'
accepts 'static box App { main() {} } App.main()'
accepts 'export function f() {} print(1)'
ends 0 'user.hako:1:24: warning: the top-level statements never run in a library' \
    mirc --library=f --emit=header user.hako

# Aliases.
mkdir a b
echo 'static box A { f() { return 1 } }' > a/util.hako
echo 'static box B { f() { return 2 } }' > b/util.hako
echo 'using "a/util.hako" as U' > first.hako
echo 'using "b/util.hako" as U' > second.hako
warns user.hako:1:22 hidden-name 'function f() { local S = 1 using "a/util.hako" as S return S.f() }'
warns user.hako:1:12 hidden-name 'function f(S) { using "a/util.hako" as S return S.f() }'
warns user.hako:1:47 hidden-name 'using "a/util.hako" as S function f() { local S return S.f() }'
warns user.hako:1:30 hidden-name 'using "a/util.hako" as S box S {}'
warns user.hako:1:8 hidden-name 'global f = 1 function f() {}'
warns user.hako:3:6 ambiguous-alias $'using a.util\nusing b.util\nutil.f()'
warns user.hako:1:42 ambiguous-alias 'using "first.hako" using "second.hako" U.f()'
warns user.hako:1:8 missing-import 'import "absent.hako"'
accepts 'using "a/util.hako" as text function f(text) { return text }'
accepts $'using a.util\nusing b.util\nlocal util = A.f() + B.f()'
accepts 'import "absent.hako" as Optional'

# Members.
warns user.hako:1:16 replaced-method 'box A { f() {} f() {} }'
holds 'user.hako:1:9: note: the earlier one is here' "$printed"
accepts 'box A { f() {} f(x) {} }'
warns user.hako:1:21 replaced-method 'box A { birth(x) {} birth(y) {} }'
warns user.hako:1:15 replaced-field 'box A { x = 1 x = 2 }'
warns user.hako:1:19 replaced-field 'box A { x: T => 1 x: T => 2 }'
warns user.hako:1:42 ignored-member 'box A { static count = 0 f() { return me.count } }'
accepts 'box A { static count = 0 } A.count += 1'
warns user.hako:1:19 ignored-member 'interface box I { f() { return 1 } }'
warns user.hako:1:22 ignored-member 'static box A { x = 1 birth(y) {} }'
warns user.hako:1:19 repeated-key 'print(%{"a" => 1, "a" => 2})'
accepts 'box A { init { x } x = 1 birth() {} birth(x) {} } box B from A { birth() {} }'

# Flags.
echo 'box A { f() {} f() {} } print(%{"a" => 1, "a" => 2})' > user.hako
equal '{a: 2}' "$(mirvm user.hako 2>&1 | tr -d '"')"
equal "$(mirvm user.hako)" "$(mirc --run -Werror user.hako 2>&1)"
equal "" "$(mirc --check -Werror -w user.hako 2>&1)"
ends 1 "user.hako:1:16: error: this replaces an earlier 'f' of 'A' [-Werror=replaced-method]" \
    mirc -Werror -c user.hako
[[ ! -e user.o ]] || fail "-Werror left an object"
ends 0 "[-Wrepeated-key]" mirc -Wall -c user.hako
ends 0 "[-Wrepeated-key]" mirc --check -Werror -Wno-error user.hako
ends 0 "[-Wrepeated-key]" mirc --check -Wno-repeated-key -Wrepeated-key user.hako
ends 1 "[-Werror=repeated-key]" mirc --check -Werror=repeated-key user.hako
holds "[-Wreplaced-method]" "$printed"
ends 0 "[-Wrepeated-key]" mirc --check -Wno-error=repeated-key -Wno-replaced-method -Werror user.hako
ends 2 "did you mean 'repeated-key'?" mirc --check -Wrepeated-keys user.hako
ends 0 "mirc: warning: unknown warning in '-Wno-later'" mirc --check -Wno-later user.hako
