#include "opt/watched_cells.h"

#include "mir/cells.h"

void restore_watched_variables(MirProgram *program, const TypedProgram *typed) {
    Heap heap = study_heap(typed);
    Table watched = {0};
    VECTOR_EACH (each, &typed->shapes) {
        const Shape *shape = *each;
        for (size_t i = 0; shape->box && shape->box->holds_variables && i < shape->slot_count;
             i++) {
            MirCell cell = {shape->box, i};
            if (type_is_watched(&heap, shape->slots[i].type))
                table_set(typed->arena, &watched, TABLE_KEY(cell), shape);
        }
    }
    mir_restore_variables(program, &watched);
}
