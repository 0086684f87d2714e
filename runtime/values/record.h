// Records: maps to which the compiler has given a field for each constant key. They behave exactly
// as hash tables do. RecordClass, in runtime/contract/program.h, describes their layout.
#pragma once

#include "runtime/memory/object.h"

static inline bool value_is_record(const Runtime *runtime, Value value) {
    return value.tag == TAG_BOX && value_as_object(value)->class_id >= CLASS_FIRST_OF_PROGRAM &&
           runtime_class(runtime, value_as_object(value)->class_id)->kind == CLASS_KIND_RECORD;
}
