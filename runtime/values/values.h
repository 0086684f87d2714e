// Everything that the VM and the plugin loader use of the runtime. Not a public header.
#pragma once

#include "runtime/contract/builtins.h"
#include "runtime/memory/foreign.h"
#include "runtime/values/array.h"
#include "runtime/values/errors.h"
#include "runtime/values/map.h"
#include "runtime/values/text.h"
