// What a runtime instance knows of its plugins, and of the calls into C that are under way.
//
// C code is never jumped over. Each call into it has a Frame, and each way back in is a boundary:
// an error or an Ending that happens there waits in the Frame until the C code has returned.
#pragma once

#include "runtime/values/values.h"

#include <mir14/abi.h>

typedef struct Plugin Plugin;
typedef struct Plugins Plugins;
typedef struct Callee Callee;

typedef struct BoxType {
    const mir14_box_descriptor *descriptor;
    Plugin *plugin;
    uint64_t class_id;
    Callee *method_missing;
    Callee *text_method; // Its toString, or else its str.
} BoxType;

struct Callee {
    const mir14_function_descriptor *descriptor;
    Plugin *plugin;
    const BoxType *box; // NULL for a function.
    size_t has_receiver;
    size_t required;       // The parameters that are not optional.
    bool gives_payload;    // The result's slot is a payload, and its type's code the tag.
    struct CallPlan *plan; // For libffi, made at the first call by name.
};

struct Plugin {
    mir14_context context;
    Plugins *plugins;
    const mir14_descriptor *descriptor; // NULL for the host of a library.
    BoxType *boxes;
    Callee *callees;
    void *data;
    void (*destroy_data)(void *data);
    Plugin *older;
};

typedef struct Frame {
    struct Frame *outer;
    Value self;
    const Value *arguments; // Without the receiver.
    size_t count;
    size_t scope;  // The index of its first temporary.
    Object *error; // The latest error, or the first that is a fault.
    bool is_fault; // The error is raised whatever status comes back.
    bool has_ended;
    bool is_fini;
} Frame;

typedef struct Kept {
    mir14_kept handle;
    Plugins *plugins;
    Value value;
    struct Kept *next;
    struct Kept **link;
} Kept;

// Calls the C function, whose arguments are in slots.
typedef mir14_status (*Dispatch)(Callee *callee, mir14_slot *slots, mir14_slot *result);

typedef struct CachedMethod {
    const char *name;
    const BoxType *type;
    size_t count;
    Callee *callee;
    Dispatch dispatch;
} CachedMethod;

// Tags for the temporaries that are not values of the program.
enum {
    TAG_PINNED_BOX = 64, // C has its state, so it cannot be finalised.
    TAG_SCRATCH,         // A block with the bytes of a short string.
};

enum {
    METHOD_CACHE_SIZE = 128,
    MAP_SIZE_HINT_COUNT = 256
};

struct Plugins {
    Runtime *runtime;
    Frame *frame;
    Frame root; // The frame in which a library's host runs.
    // Stands in for mir14_guard() in the root frame, unless it is NULL.
    bool (*guard_host_call)(Runtime *runtime, void (*body)(Runtime *, void *), void *data);
    Plugin *newest;
    Callee **numbered;
    Value *temporaries;
    size_t temporary_count;
    size_t temporary_capacity;
    Kept *kept;
    const mir14_scheduler *scheduler; // NULL until a task is spawned.
    Plugin *scheduling_plugin;
    const PluginBox *finishing; // Its fini() was called, and so may raise.
    Object *fini_error;
    mir14_value unwanted_result; // Written for a plugin that asks for none, and never read.
    CachedMethod methods[METHOD_CACHE_SIZE];
    uint8_t map_size_hints[MAP_SIZE_HINT_COUNT]; // By a hash of the first key.
};

_Static_assert(sizeof(Value) == sizeof(mir14_value) && (int)TAG_NULL == (int)MIR14_NULL &&
                   (int)TAG_BOOL == (int)MIR14_BOOL && (int)TAG_INT == (int)MIR14_INT &&
                   (int)TAG_FLOAT == (int)MIR14_FLOAT && (int)TAG_STRING == (int)MIR14_STRING,
               "values cross to C unchanged");

static inline Value value_from_c(mir14_value value) {
    return (Value){value.tag, value.payload};
}

static inline mir14_value value_to_c(Value value) {
    return (mir14_value){value.tag, value.payload};
}

static inline PluginBox *value_as_plugin_box(Value value) {
    return (PluginBox *)value_as_object(value);
}

static inline bool value_has_box_type(Value value, const BoxType *type) {
    return value_is_plugin_box(value) && value_as_plugin_box(value)->descriptor == type;
}

// Whether C takes a value of this type as the very bits of its payload.
static inline bool is_passed_as_payload(const mir14_type *type) {
    return (type->code == MIR14_TYPE_INT || type->code == MIR14_TYPE_FLOAT) && !type->is_optional;
}

// load.c

// Returns the instance's plugin state, which it creates at the first call.
Plugins *mir14_plugins_of(Runtime *runtime);
void *mir14_zeroed_block(Runtime *runtime, size_t count, size_t size);
// The instance's one Plugin for a descriptor.
Plugin *mir14_adopt_plugin(Runtime *runtime, const mir14_descriptor *descriptor);
// Loads a file and checks its ABI version. A failure gives NULL, with an error pending.
Plugin *mir14_open_plugin(Runtime *runtime, const char *name, const char *path);

// search.c

// The path of a plugin's module, as a string; or null, with an error pending that lists the paths.
Value mir14_find_plugin(Runtime *runtime, const char *name);

// frame.c

void mir14_release_temporaries(Plugins *plugins, size_t scope);
// Makes an owned value a temporary of the running frame.
Value mir14_hold(Plugins *plugins, Value value);
// Moves the pending error into the running frame.
void mir14_stash_error(Plugins *plugins, bool is_fault);
mir14_status mir14_status_of_ending(Ending ending);
// Runs `body` for C code, as a boundary. An error that it leaves pending is stashed.
mir14_status mir14_serve(Plugins *plugins, void (*body)(Runtime *, void *), void *data,
                         bool is_fault);
// A box's finaliser; `box` is NULL if the state never got one.
void mir14_finalise_state(const BoxType *type, PluginBox *box, void *state);
void mir14_give_state(PluginBox *box, void *state);
// What `box.fini()` does.
void mir14_finish_box(Plugins *plugins, PluginBox *box);

static inline void frame_enter(Plugins *plugins, Frame *frame, Value self, const Value *arguments,
                               size_t count) {
    *frame = (Frame){.outer = plugins->frame,
                     .self = self,
                     .arguments = arguments,
                     .count = count,
                     .scope = plugins->temporary_count};
    plugins->frame = frame;
}

// call.c

PluginBox *mir14_new_unborn_box(const BoxType *type);
mir14_status mir14_dispatch_by_thunk(Callee *callee, mir14_slot *slots, mir14_slot *result);
// Checks the arguments, among which a receiver is the first, calls, and checks the result.
Value mir14_invoke(Callee *callee, Dispatch dispatch, const Value *arguments, size_t count);
// `box` is NULL for a function. Gives NULL if none has the name and takes so many arguments.
Callee *mir14_find_callee(const Plugin *plugin, const BoxType *box, const char *name, size_t count);
// Calls any method of any value by name, through its thunk.
Value mir14_send_by_thunk(Runtime *runtime, const char *name, const Value *arguments, size_t count);

static inline bool callee_accepts(const Callee *callee, size_t count) {
    return count - callee->has_receiver >= callee->required &&
           count - callee->has_receiver <= callee->descriptor->parameter_count;
}

// host.c

extern const mir14_host mir14_host_functions;

// host_values.c

mir14_kind mir14_kind_of_value(const Runtime *runtime, Value value);
// Whether a value has a type, other than a plugin's own box. An int fits a float.
bool mir14_fits(const Runtime *runtime, const mir14_type *type, Value value);
