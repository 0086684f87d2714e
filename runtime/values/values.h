// Strings, arrays, maps, errors and the built-ins in one include, for the later layers and the VM.
#pragma once

#include "runtime/contract/builtins.h"
#include "runtime/memory/foreign.h"
#include "runtime/values/array.h"
#include "runtime/values/errors.h"
#include "runtime/values/listings.h"
#include "runtime/values/map.h"
#include "runtime/values/text.h"
