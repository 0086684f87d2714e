#include "runtime/memory/foreign.h"

#include <stdlib.h>

void mir14_foreign_unlink(Runtime *runtime, PluginBox *box) {
    if (box->older) {
        box->older->newer = box->newer;
    }
    if (box->newer) {
        box->newer->older = box->older;
    } else if (runtime->newest_plugin_box == box) {
        runtime->newest_plugin_box = box->older;
    }
    box->older = NULL;
    box->newer = NULL;
}

void mir14_foreign_finalise(Runtime *runtime, PluginBox *box) {
    Finaliser finaliser = box->finaliser;
    void *state = box->state;
    box->finaliser = NULL;
    box->state = NULL;
    if (finaliser) {
        // The object that held this box may be half destroyed, so no collection may start.
        runtime->heap.pauses++;
        finaliser(runtime, box, state);
        runtime->heap.pauses--;
    }
}

void mir14_foreign_finish(Runtime *runtime, PluginBox *box) {
    mir14_foreign_finalise(runtime, box);
    for (uint64_t index = 0; index < box->held_count; index++) {
        Value held = box->held[index];
        box->held[index] = value_null();
        value_release(runtime, held);
    }
}

void mir14_foreign_doom(Runtime *runtime, PluginBox *box) {
    box->header.count++;
    box->next_doomed = runtime->doomed_plugin_boxes;
    runtime->doomed_plugin_boxes = box;
}

static int compare_newest_first(const void *left, const void *right) {
    uint64_t left_serial = (*(PluginBox *const *)left)->serial;
    uint64_t right_serial = (*(PluginBox *const *)right)->serial;
    return (left_serial < right_serial) - (left_serial > right_serial);
}

static void finish_doomed(Runtime *runtime) {
    size_t count = 0;
    for (const PluginBox *box = runtime->doomed_plugin_boxes; box; box = box->next_doomed) {
        count++;
    }
    PluginBox **boxes = (PluginBox **)mir14_block_resize(runtime, NULL, count * sizeof *boxes);
    for (size_t index = 0; index < count; index++) {
        boxes[index] = runtime->doomed_plugin_boxes;
        runtime->doomed_plugin_boxes = boxes[index]->next_doomed;
    }
    qsort((void *)boxes, count, sizeof *boxes, compare_newest_first);
    for (size_t index = 0; index < count; index++) {
        mir14_foreign_finish(runtime, boxes[index]);
        object_release(runtime, &boxes[index]->header);
    }
    mir14_block_free(runtime, (void *)boxes);
}

static void finalise_all(Runtime *runtime) {
    while (runtime->newest_plugin_box) {
        PluginBox *box = runtime->newest_plugin_box;
        mir14_foreign_unlink(runtime, box);
        if (box->finaliser) {
            box->header.count++;
            mir14_foreign_finalise(runtime, box);
            object_release(runtime, &box->header);
        }
    }
}

PluginBox *mir14_foreign_new(Runtime *runtime, uint64_t class_id, const char *name,
                             uint64_t held_count) {
    static const struct ForeignHooks hooks = {finish_doomed, finalise_all};
    runtime->foreign_hooks = &hooks;
    uint64_t held_size = held_count * sizeof(Value);
    PluginBox *box = (PluginBox *)object_new(runtime, class_id, sizeof *box + held_size);
    *box = (PluginBox){
        .header = {.count = 1, .class_id = (uint16_t)class_id, .flags = OBJECT_IS_PLUGIN},
        .name = name,
        .older = runtime->newest_plugin_box,
        .serial = runtime->plugin_boxes_made++,
        .held_count = held_count,
    };
    memset(box->held, 0, held_size);
    if (box->older) {
        box->older->newer = box;
    }
    runtime->newest_plugin_box = box;
    return box;
}
