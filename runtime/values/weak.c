// Weak references. A box has at most one, found through a table, so a box without one pays nothing.
#include "runtime/values/weak.h"

#include "runtime/values/values.h"

// The table stores addresses as ints, so that it keeps neither the box nor its reference alive.
static Value address_of(const void *object) {
    return value_int((intptr_t)object);
}

static WeakReference *reference_to(Runtime *runtime, const Object *target) {
    Value address = mir14_map_get(runtime, runtime->weak_references, address_of(target));
    return (WeakReference *)value_as_object(address);
}

static void detach(Runtime *runtime, Object *target) {
    reference_to(runtime, target)->target = NULL;
    target->flags &= (uint16_t)~OBJECT_HAS_WEAK;
    mir14_map_delete(runtime, runtime->weak_references, address_of(target));
}

void mir14_weak_attach(Runtime *runtime, WeakReference *reference, Object *target) {
    reference->target = target;
    if (!runtime->weak_references) {
        runtime->weak_references = mir14_map_new(runtime);
        runtime->detach_weak = detach;
    }
    mir14_map_set(runtime, runtime->weak_references, address_of(target), address_of(reference));
    target->flags |= OBJECT_HAS_WEAK;
}

Object *mir14_weak(Runtime *runtime, Value box) {
    if (box.tag != TAG_BOX) {
        mir14_raise_argument(runtime, "weak", 1, "box", box);
        return NULL;
    }
    Object *target = value_as_object(box);
    if (target->flags & OBJECT_HAS_WEAK) {
        return value_as_object(value_retain(value_box(reference_to(runtime, target))));
    }
    WeakReference *reference = (WeakReference *)object_new(runtime, CLASS_WEAK, sizeof *reference);
    mir14_weak_attach(runtime, reference, target);
    return &reference->header;
}

Value mir14_weak_upgrade(UNUSED Runtime *runtime, Object *reference) {
    const Object *target = ((const WeakReference *)reference)->target;
    return target ? value_retain(value_box(target)) : value_null();
}
