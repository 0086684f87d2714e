// Fields that seem to be read, but only because another box has one of the same name.
#include "check/checker.h"

typedef struct ReadKey {
    const Source *source;
    uint32_t line;
    uint32_t column;
} ReadKey;

static ReadKey key_of(Location at) {
    return (ReadKey){at.source, at.line, at.column};
}

// From the place of each read of a field to the Type of its receivers.
static Table gather_receivers(const Checker *checker) {
    const TypedProgram *typed = checker->typed;
    Table receivers = {0};
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes) {
            if ((*node)->opcode != SSA_FIELD_GET || !fact_of(*clone, *node)->is_reached)
                continue;
            ReadKey key = key_of((*node)->mir->location);
            const Type *known = table_get(&receivers, TABLE_KEY(key));
            const Type *type = operand_type(typed, *clone, *node, 0);
            table_set(checker->arena, &receivers, TABLE_KEY(key),
                      known ? type_union(typed->types, known, type) : type);
        }
    return receivers;
}

// The set of the MirBoxes that the reads may be of, with their ancestors. A read that has no types
// may be of any box, and then this gives NULL.
static const Table *boxes_read(const Checker *checker, const Table *receivers, FieldReads reads) {
    Types types = {0};
    VECTOR_EACH (read, &reads) {
        ReadKey key = key_of(*read);
        const Type *type = table_get(receivers, TABLE_KEY(key));
        if (!type || type->shapes.count == 0 || type_is_unknown(type))
            return NULL;
        VECTOR_PUSH(checker->arena, &types, type);
    }
    Table *boxes = ARENA_NEW(checker->arena, Table);
    const Type *all = type_union_all(checker->typed->types, types);
    VECTOR_EACH (shape, &all->shapes) {
        if ((*shape)->kind == SHAPE_FOREIGN)
            return NULL;
        for (size_t i = 0; (*shape)->box && i < (*shape)->box->lineage.count; i++)
            table_set(checker->arena, boxes, TABLE_KEY((*shape)->box->lineage.items[i]), *shape);
    }
    return boxes;
}

// A field that a box shares with its relatives is there for all of them.
static bool is_read(const Table *boxes, const MirBox *box) {
    VECTOR_EACH (ancestor, &box->lineage)
        if (table_get(boxes, TABLE_KEY(*ancestor)))
            return true;
    return false;
}

void warn_of_unread_namesakes(const Checker *checker, SharedNames names) {
    Table receivers = names.count > 0 ? gather_receivers(checker) : (Table){0};
    VECTOR_EACH (each, &names) {
        const SharedName *name = *each;
        const Table *boxes = boxes_read(checker, &receivers, name->reads);
        VECTOR_EACH (field, &name->fields)
            if (boxes && checker->typed->box_shapes[field->box->index] &&
                !is_read(boxes, field->box))
                warn_of_unread_field(checker->session, name->name, *field);
    }
}
