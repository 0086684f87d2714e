#!/bin/bash
# run.sh HOST: the plugins in a host that is as awkward as it can be; see host.c.
# shellcheck source=tests/runner/checks.sh
source "$(dirname "$0")/../../runner/checks.sh"
export no_proxy=127.0.0.1
cd "$scratch"

# Turkish has a decimal comma, and its "I" is not the capital of "i".
if localedef -i tr_TR -f ISO-8859-9 ./comma 2> /dev/null; then
    export LOCPATH=$scratch
    locale=comma
else
    skip_part "this needs the sources of locales"
    locale=C
fi
quietly "$1" "$locale"
