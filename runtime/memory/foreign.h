// The lifetime of a plugin's boxes. Each is finalised exactly once, before what it holds. Those
// that die in a collection, or while an error is pending, are finalised afterwards, newest first.
#pragma once

#include "runtime/memory/object.h"

// Destroys the plugin's own state. It may make and release values, but must not run program code
// or leave an error pending. `box->state` is already NULL.
typedef void (*Finaliser)(Runtime *runtime, PluginBox *box, void *state);

struct PluginBox {
    Object header;
    void *state;            // NULL until it is born, and once it is finalised.
    Finaliser finaliser;    // Set it when birth has succeeded. May stay NULL.
    const char *name;       // Of its type. Lasts until the plugins are unloaded.
    const void *descriptor; // The plugin loader's own.
    PluginBox *older;
    PluginBox *newer;
    PluginBox *next_doomed;
    uint64_t serial;
    int64_t waiting_uses; // By the calls of plugins in tasks that are not running.
    uint64_t held_count;
    Value held[]; // Its fields, where the collector sees them.
};

// A fiber is laid out as one, for the sake of its finaliser, but is a built-in.
static inline bool value_is_plugin_box(Value value) {
    return value.tag == TAG_BOX && (value_as_object(value)->flags & OBJECT_IS_PLUGIN) &&
           value_as_object(value)->class_id != CLASS_FIBER;
}

// `class_id` is one of the program's, CLASS_FOREIGN or CLASS_FIBER. The fields start as null.
PluginBox *mir14_foreign_new(Runtime *runtime, uint64_t class_id, const char *name,
                             uint64_t held_count);
// Finalises a box now, unless that has been done, and then releases its fields: fini().
void mir14_foreign_finish(Runtime *runtime, PluginBox *box);

// The rest is for destruction and the cycle collector.

// Runs the finaliser, if it is still to run.
void mir14_foreign_finalise(Runtime *runtime, PluginBox *box);
// Takes a box that is about to be freed off the list by age.
void mir14_foreign_unlink(Runtime *runtime, PluginBox *box);
// Queues an unreachable box, and keeps it alive, to be finalised by foreign_finish_doomed().
void mir14_foreign_doom(Runtime *runtime, PluginBox *box);

// The first box sets these, so that a program without any links neither.
struct ForeignHooks {
    void (*finish_doomed)(Runtime *runtime);
    void (*finalise_all)(Runtime *runtime);
};

static inline void foreign_finish_doomed(Runtime *runtime) {
    if (runtime->doomed_plugin_boxes) {
        runtime->foreign_hooks->finish_doomed(runtime);
    }
}

// Finalises every box, newest first.
static inline void foreign_finalise_all(Runtime *runtime) {
    if (runtime->newest_plugin_box) {
        runtime->foreign_hooks->finalise_all(runtime);
    }
}
