#!/bin/bash
# neovim.sh PREFIX NAME runs NAME.lua in a headless Neovim, whose client talks to mirls.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/runner/checks.sh
source "$here/../runner/checks.sh"
needs nvim

mkdir "$scratch/project"
cd "$scratch/project"
export XDG_CACHE_HOME=$scratch XDG_DATA_HOME=$scratch XDG_STATE_HOME=$scratch
export PREFIX=$1 LUA_PATH="$here/?.lua;;" PATH=$1/bin:$PATH
nvim --headless --clean -n -c "lua require('client').run('$2')" -c cquit < /dev/null
