// Everything that the VM and the plugin loader use of the runtime. Not a public header.
#pragma once

#include "array.h"
#include "builtins.h"
#include "errors.h"
#include "foreign.h"
#include "map.h"
#include "text.h"
