#include "opt/places.h"

#include "support/bitset.h"

#include <string.h>

void places_add(Places *places, const Variable *variable, Aspect aspect) {
    // The top nine bits of a multiplicative hash choose among the 512.
    uint32_t bit = (2 * variable->index + aspect) * 2654435761U >> 23;
    places->bits[bit / 64] |= (uint64_t)1 << bit % 64;
}

void places_add_elements(Places *places, const Type *arrays, Aspect aspect) {
    // So many shapes would set most of the bits, at a cost that each use would pay again.
    if (arrays->shapes.count > 8 * sizeof *places) {
        memset(places, 0xff, sizeof *places);
        return;
    }
    VECTOR_EACH (shape, &arrays->shapes)
        places_add(places, &(*shape)->slots[SLOT_ELEMENT], aspect);
}

bool places_unite(Places *places, Places other) {
    return bitset_unite((Bitset){places->bits, COUNT_OF(other.bits)},
                        (Bitset){other.bits, COUNT_OF(other.bits)});
}

bool places_meet(Places left, Places right) {
    uint64_t common = 0;
    for (size_t i = 0; i < COUNT_OF(left.bits); i++)
        common |= left.bits[i] & right.bits[i];
    return common != 0;
}

// Whether the target is a method of maps that are hash tables.
static bool is_on_table(const CallTarget *target) {
    return target->kind == TARGET_BUILTIN && target->builtin->receiver == BUILTIN_MAP &&
           target->receiver->shapes.items[0]->kind == SHAPE_MAP;
}

Places places_changed_by(const Clone *clone, const SsaNode *node) {
    Places places = {0};
    VECTOR_EACH (target, &fact_of(clone, node)->targets) {
        if (target->kind == TARGET_BUILTIN && target->builtin->effect == EFFECT_PAUSES)
            memset(&places, 0xff, sizeof places);
        if (target->kind == TARGET_WRITE && !node->initialises)
            places_add(&places, target->field, CONTENT);
        const Shape *record = record_changed_by(target);
        for (size_t i = 0; record && i < record->slot_count; i++)
            places_add(&places, &record->slots[i], CONTENT);
        if (is_on_table(target) && target->builtin->effect == EFFECT_CHANGES)
            places_add_elements(&places, target->receiver, CONTENT);
        if (target->kind != TARGET_BUILTIN || target->builtin->receiver != BUILTIN_ARRAY)
            continue;
        if (target->builtin->effect != EFFECT_PURE)
            places_add_elements(&places, target->receiver, LENGTH);
        if (target->builtin->effect == EFFECT_CHANGES)
            places_add_elements(&places, target->receiver, CONTENT);
    }
    return places;
}

bool places_add_read(Places *places, const CallTarget *target) {
    if (target->kind == TARGET_READ) {
        places_add(places, target->field, CONTENT);
        return true;
    }
    if (!target_is_builtin(target, "mir14_array_get") &&
        !(is_on_table(target) && builtin_is(target->builtin, "mir14_map_get")))
        return false;
    places_add_elements(places, target->receiver, CONTENT);
    return !type_is_foreign(target->receiver);
}
