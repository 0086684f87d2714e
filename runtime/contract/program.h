// What an engine tells the runtime about a program. The compiler emits these as constant data, so
// no structure has padding; the VM fills them in at start.
#pragma once

#include "runtime/contract/value.h"

// The way from the runtime into the program. `self` is the closure or receiver, if any. The number
// of arguments has been checked. A failure leaves an error pending.
typedef Value (*Entry)(Runtime *runtime, Object *self, const Value *arguments);
// Likewise for a closure, where the number of arguments chooses among its function's overloads.
typedef Value (*ClosureEntry)(Runtime *runtime, Object *self, const Value *arguments,
                              uint64_t count);

// A field that may hold a string or a box. Its tag byte is at `tag_offset`; where that is 0, the
// field has STORAGE_REFERENCE.
typedef struct CountedField {
    uint64_t offset;
    uint64_t tag_offset;
} CountedField;

typedef enum ClassKind {
    CLASS_KIND_USER,
    CLASS_KIND_CLOSURE,
    CLASS_KIND_PLUGIN,
    CLASS_KIND_RECORD, // A MapBox with a field for each of some keys.
} ClassKind;

typedef struct RecordKey {
    uint64_t name; // A short string; or if even, the offset of a literal from the Runtime's start.
    uint64_t offset; // Of its field, which is null while the key is absent. 0 if it is always null.
    uint64_t tag_offset; // With STORAGE_TAGGED.
    uint64_t storage;
} RecordKey;

typedef struct RecordClass {
    const RecordKey *keys;
    uint64_t key_count;
    // Of a byte that counts the keys that are present. A byte for each key follows it: its rank in
    // the order of insertion, from 1, or 0 while it is absent. 0 if the program never asks.
    uint64_t order_offset;
    // Of a field that is null until a key without a field is set. From then on it is a Map of all
    // the keys, in order, with null for those that have fields. 0 if there can be no such key.
    uint64_t overflow_offset;
    // mir14_record_next, which a program without records therefore does not link.
    uint64_t (*next)(Runtime *runtime, Object *record, uint64_t *cursor, Value *key, Value *value);
} RecordClass;

typedef struct Class {
    const char *name; // For a closure, its function's.
    uint64_t kind;
    uint64_t size;          // With the header: a multiple of 8, at least SMALLEST_CELL.
    uint64_t static_offset; // For a static box, where it is from the Runtime's start; else 0.
    uint64_t may_be_in_cycle;
    const CountedField *counted_fields; // In order of declaration, which is that of release.
    uint64_t counted_field_count;
    union {
        Entry entry; // Calls a user box's toString or str. May be NULL.
        ClosureEntry call;
    };
    union {
        uint64_t arity; // The most arguments that a closure still takes.
        const RecordClass *record;
    };
    // Of a closure with overloads: each number of arguments that it takes, rising to `arity`.
    const uint64_t *arities;
} Class;

typedef struct Literal {
    const char *bytes;
    uint64_t length;
} Literal;

// The plugin's boxes have consecutive class ids, and its functions and methods consecutive
// numbers, both in the order of its interface.
typedef struct PluginImport {
    const char *name;
    const char *signature;      // The interface that the program was compiled against.
    void (*linked_entry)(void); // Its entry point if it is linked in, else NULL.
    uint64_t first_class;
    uint64_t first_function;
} PluginImport;

// A site is a line of a function, as one number: SITE_RANGE_LINES times the number of a range,
// counting from 1, plus the line's position in that range. 0 is no site.
enum {
    SITE_RANGE_LINES = 256
};

typedef struct SiteRange {
    uint32_t function; // These two are offsets into Program.site_names.
    uint32_t file;
    uint32_t first_line;
} SiteRange;

struct Program;
typedef void (*ThreadBody)(const struct Program *program, void *context);

typedef struct Program {
    uint64_t version;
    const Class *classes; // The first has the id CLASS_FIRST_OF_PROGRAM.
    uint64_t class_count;
    const Literal *literals; // Made into strings at start, in the first words of the globals.
    uint64_t literal_count;
    const PluginImport *plugins;
    uint64_t plugin_count;
    uint64_t instance_size; // Of the Runtime with the globals that follow it.
    // mir14_collect_cycles, or NULL if no cycle can form, so that the collector is not linked.
    uint64_t (*collect_cycles)(Runtime *runtime);
    Entry start; // Runs the births of static boxes.
    Entry main;  // Takes the array of arguments, or null if the next is NULL. NULL in a library.
    Array *(*make_arguments)(Runtime *runtime); // mir14_arguments, if main has a parameter.
    // mir14_load_plugins, or NULL without plugins, so that such a program does not link the loader.
    void (*load_plugins)(Runtime *runtime);
    const SiteRange *site_ranges;
    const char *site_names;
    // The class ids of the static boxes that hold constants, then 0. NULL without workers.
    const uint64_t *constants;
    // NULL, or an interpreter's way to give a new thread a Program of its own. It calls `run` with
    // that, or with NULL if there is no memory for it.
    void (*enter_thread)(const struct Program *program, ThreadBody run, void *context);
} Program;
