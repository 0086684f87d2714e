#include "lower/raise.h"

#include "lower/nodes.h"

// A value of more shapes than this is not looked into.
enum {
    MOST_SHAPES = 256
};

static bool is_container(const Shape *shape) {
    return shape->kind == SHAPE_ARRAY || shape->kind == SHAPE_MAP || shape->kind == SHAPE_RECORD;
}

static bool has_plain_text(const Shape *shape) {
    return is_container(shape) || shape->kind == SHAPE_CLOSURE || shape->kind == SHAPE_ERROR ||
           (shape->kind == SHAPE_USER && !shape->entry);
}

// Whether the runtime makes the text of every value of the type without help, and from nothing but
// the contents of arrays and maps.
static bool is_plain(Body *body, const Type *type) {
    for (const Type *studied = NULL; type != studied;) {
        studied = type;
        if (studied->shapes.count > MOST_SHAPES)
            return false;
        VECTOR_EACH (each, &studied->shapes) {
            const Shape *shape = *each;
            if (!has_plain_text(shape))
                return false;
            for (size_t i = 0; i < shape->slot_count && is_container(shape); i++)
                type = type_union(body->types, type, shape->slots[i].type);
        }
    }
    return true;
}

Lowered raise_value(Body *body, const Builtin *builtin, const Lowered *operands) {
    if (is_plain(body, operands[0].type))
        builtin = builtin_find(BUILTIN_NONE, "std_raise_unshown", 1);
    return call_builtin(body, builtin, operands);
}
