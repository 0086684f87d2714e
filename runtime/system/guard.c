#include "runtime/system/guard.h"

_Thread_local Runtime *mir14_guarded_instance;
