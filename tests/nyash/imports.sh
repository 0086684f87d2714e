#!/bin/bash
# Where `using` looks, and what it says when it fails.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

mkdir -p app/deep include/tools vendor
echo 'static box Included { name() { return "included" } }' > include/tools/text.hako
echo 'static box Vendor { name() { return "vendor" } }' > vendor/v.hako
printf '[modules]\nthe.vendor = "../vendor/v.hako"\n' > app/nyash.toml
cat > app/deep/main.hako <<'END'
using tools.text as ByName
using "tools/text.hako" as ByPath
using the.vendor as ByManifest
using "vendor/v.hako" as FromWorkingFolder
print([ByName.name(), ByPath.name(), ByManifest.name(), FromWorkingFolder.name()])
END
equal "[included, included, vendor, vendor]" "$(mirvm -I include app/deep/main.hako)"
ends 1 "main.hako:1:7: error: cannot find 'tools.text'" mirvm app/deep/main.hako

mirc -I include --emit=mir -o main.mir -MF main.d app/deep/main.hako
for file in include/tools/text.hako vendor/v.hako app/nyash.toml; do
    holds $file "$(cat main.d)"
done
equal "[included, included, vendor, vendor]" "$(mirvm main.mir)"

printf '[modules.workspace]\nmembers = ["absent.toml", "../vendor/module.toml"]\n' > app/hako.toml
printf '[module]\nname = "the.shop"\n[exports]\nfront.desk = "v.hako"\n' > vendor/module.toml
printf 'using the.shop.front.desk\nprint(desk.name())\n' > app/member.hako
equal vendor "$(mirvm app/member.hako)"

printf '[modules]\nbroken\n' > app/hako.toml
ends 1 "hako.toml:2:7: error: " mirvm -I include app/deep/main.hako
printf '[using.aliases]\n"tools.text" = "b"\nb = "tools.text"\n' > app/hako.toml
ends 1 "the aliases of 'tools.text' go round in a circle" mirvm app/deep/main.hako

# A manifest beneath the project's root may give its paths from there, and leave names to the root's.
mkdir -p root/apps/tool root/lib/json root/src/net
echo 'static box Parser { name() { return "parser" } }' > root/lib/json/parser.hako
echo 'static box Strings { name() { return "strings" } }' > root/lib/strings.hako
echo 'static box Http { name() { return "http" } }' > root/src/net/http.hako
cat > root/apps/tool/nyash.toml <<'END'
[using.json_native]
path = "lib/json/"
main = "parser.hako"
[using.aliases]
json = "json_native"
[modules]
gone = "lib/gone.hako"
[aliases]
web = "app.net.http"
END
printf 'using json as J\nprint(J.name())\n' > root/apps/tool/main.hako
equal parser "$(mirvm root/apps/tool/main.hako)"
equal parser "$(cd root && mirvm apps/tool/main.hako)"
printf '[module_roots]\napp = "src"\n' > root/hako.toml
printf 'using web\nusing "lib/strings.hako" as S\nprint([web.name(), S.name()])\n' > root/apps/tool/main.hako
equal "[http, strings]" "$(mirvm root/apps/tool/main.hako)"
echo 'using gone' > root/apps/tool/main.hako
ends 1 "root/apps/tool/lib/gone.hako': No such file" mirvm root/apps/tool/main.hako

echo 'static box Same { f() { return 1 } }' | tee one.hako > two.hako
printf 'using "one.hako"\nusing "two.hako"\n' > clash.hako
ends 1 "two.hako:1:12: error: 'Same' is already declared at one.hako:1" mirvm clash.hako
printf 'using "one.hako" as A\nusing "two.hako" as B\nSame.f()\n' > clash.hako
ends 1 "clash.hako:3:1: error: 'Same' may mean" mirvm clash.hako
printf 'using "one.hako" as A\nusing "two.hako" as A\n' > clash.hako
ends 1 "'A' is already the alias of 'one.hako'" mirvm clash.hako
printf 'import "absent.hako" as A\nA.f()\n' > clash.hako
ends 1 "'A' stands for 'absent.hako', which was not found" mirvm clash.hako

# Only what the program might reach is compiled from an imported file.
cat > partial.hako <<'END'
static box Partial {
  used() { return fn() { me.indirect() }() }
  indirect() { return "whole" }
  unused() { return new Absent() }
  trim() { return new Absent() }
}
box NeverMade {
  field = new Absent()
  birth() { new Absent() }
  used() { return new Absent() }
  trim() { return new Absent() }
  toString() { return new Absent() }
}
END
printf 'using partial\nprint(Partial.used().trim())\n' > user.hako
equal whole "$(mirvm user.hako)"
lacks unused "$(mirc --emit=mir -o - user.hako)"
ends 1 "error: unknown box 'Absent'" mirc --check partial.hako
printf 'using partial\nfor any in [Partial] { any.unused() }\n' > user.hako
ends 1 "partial.hako:4:25: error: unknown box 'Absent'" mirvm user.hako
echo 'function main() { print("imported") }' > entry.hako
echo 'using entry' > user.hako
equal imported "$(mirvm user.hako)"
echo 'static box Main { main() { Caller.call() } }' >> user.hako
echo 'static box Caller { call() { main() } }' >> entry.hako
equal imported "$(mirvm user.hako)"

# Each box of the library says which import it needs.
# shellcheck disable=SC2016 # The quotes are Markdown's.
for box in $(sed -n 's/^| \[`std[^|]*|//p' "$tests/../docs/library.md" | tr -d '`,|'); do
    [[ $box = Result || $box = Option ]] && continue
    module=$(basename "$(grep -l "box $box " "$tests"/../std/*.hako)" .hako)
    module=${module%_*} # A module's private parts are named MODULE_PART.
    echo "$box.f()" > user.hako
    ends 1 "unknown name '$box'; add 'using std.$module'" mirvm user.hako
done
for module in "$tests"/../std/*.hako; do
    mirc --check "$module"
done

cat > counter.mir <<'END'
plugin counter {
  version(): int
  box Counter {
    birth(start: int)
    add(by: int): int
  }
}
END
cat > user.hako <<'END'
using counter as C
print([counter.version(), C.version(), new Counter(1).add(2), new counter.Counter(3)])
END
holds "call counter.version()" "$(mirc --emit=mir -o - user.hako)"
echo 'counter.verson()' >> user.hako
ends 1 "did you mean 'counter.version'?" mirc --check user.hako
