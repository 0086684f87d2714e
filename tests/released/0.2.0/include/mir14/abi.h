// The binary interface between Mir14's runtime and C code: the types that cross it, the table of
// host functions, and the descriptor of a plugin. Authors use it through mir14/value.h,
// mir14/plugin.h and generated code.
//
// Within one MIR14_ABI_VERSION nothing here changes, except that enumerations and mir14_host gain
// members at their ends. So a plugin works with every later runtime.
#ifndef MIR14_ABI_H
#define MIR14_ABI_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MIR14_ABI_VERSION 1

typedef enum mir14_status {
    MIR14_OK,
    MIR14_ERROR, // An error that a program could catch.
    // After these three the program cannot go on.
    MIR14_EXITED,
    MIR14_STACK_EXHAUSTED,
    MIR14_OUT_OF_MEMORY,
} mir14_status;

typedef enum mir14_kind {
    MIR14_NULL,
    MIR14_BOOL,
    MIR14_INT,
    MIR14_FLOAT,
    MIR14_STRING,
    MIR14_ARRAY,
    MIR14_MAP,
    MIR14_FUNC,
    MIR14_BOX, // Any other box: a program's, a plugin's, an error or a weak reference.
} mir14_kind;

// Any value of a program; a zeroed one is null. For the first four kinds the tag is the kind. The
// other tags and their payloads are the runtime's own.
typedef struct mir14_value {
    uint64_t tag;
    uint64_t payload;
} mir14_value;

// Text that is also a C string: a NUL follows it, and none is inside it.
typedef struct mir14_string {
    const char *chars;
    size_t length;
} mir14_string;

// Any bytes. A NUL follows those that come from the runtime.
typedef struct mir14_bytes {
    const uint8_t *data;
    size_t length;
} mir14_bytes;

typedef struct mir14_host mir14_host;

// The way into one runtime instance. The runtime's own members follow.
typedef struct mir14_context {
    const mir14_host *host;
} mir14_context;

// A value that outlives the call in which it was seen. The runtime's own members follow.
typedef struct mir14_kept {
    const mir14_host *host;
} mir14_kept;

// What a wait for a descriptor wants, and what it finds.
enum {
    MIR14_READABLE = 1,
    MIR14_WRITABLE = 2,
    MIR14_CLOSED = 4, // Only found: see mir14_forget_descriptor().
    MIR14_OFTEN = 8,  // Only wanted: stay watched afterwards, so that the next wait costs less.
};

enum {
    MIR14_FOREVER = -1 // In place of a number of milliseconds.
};

typedef struct mir14_watch {
    int descriptor; // A negative one is ignored.
    unsigned wanted;
    unsigned found;
} mir14_watch;

typedef struct mir14_scheduler mir14_scheduler;

// Each member is explained in the header that wraps it.
struct mir14_host {
    mir14_kind (*kind_of)(mir14_context *, mir14_value);
    const char *(*type_of)(mir14_context *, mir14_value);
    mir14_status (*expect)(mir14_context *, mir14_value, mir14_kind);

    mir14_value (*new_string)(mir14_context *, const void *bytes, size_t length);
    mir14_value (*format)(mir14_context *, const char *format, va_list arguments);
    mir14_bytes (*bytes_of)(mir14_context *, mir14_value);
    mir14_string (*string_of)(mir14_context *, mir14_value);

    size_t (*length)(mir14_context *, mir14_value);
    mir14_value (*new_array)(mir14_context *);
    mir14_value (*get_item)(mir14_context *, mir14_value array, size_t index);
    void (*set_item)(mir14_context *, mir14_value array, size_t index, mir14_value item);
    void (*push)(mir14_context *, mir14_value array, mir14_value item);
    mir14_value (*new_map)(mir14_context *);
    mir14_value (*get_entry)(mir14_context *, mir14_value map, mir14_value key);
    void (*set_entry)(mir14_context *, mir14_value map, mir14_value key, mir14_value item);
    bool (*has_entry)(mir14_context *, mir14_value map, mir14_value key);
    mir14_value (*keys)(mir14_context *, mir14_value map);

    mir14_status (*call)(mir14_context *, mir14_value func, const mir14_value *arguments,
                         size_t count, mir14_value *result);
    mir14_status (*send)(mir14_context *, mir14_value box, const char *method,
                         const mir14_value *arguments, size_t count, mir14_value *result);
    mir14_status (*show)(mir14_context *, mir14_value, mir14_value *text);

    mir14_status (*fail)(mir14_context *, const char *kind, const char *format, va_list arguments);
    mir14_status (*fail_out_of_memory)(mir14_context *);
    const char *(*failure_kind)(mir14_context *);
    const char *(*failure_message)(mir14_context *);

    size_t (*open_scope)(mir14_context *);
    void (*close_scope)(mir14_context *, size_t scope);
    mir14_kept *(*keep)(mir14_context *, mir14_value);
    mir14_value (*kept_value)(mir14_context *, const mir14_kept *);
    void (*drop)(mir14_kept *);

    mir14_value (*self)(mir14_context *);
    mir14_value (*argument)(mir14_context *, size_t index);
    mir14_value (*new_box)(mir14_context *, size_t box, void *state);
    void *(*state_of)(mir14_context *, size_t box, mir14_value);
    mir14_value (*get_field)(mir14_context *, size_t box, mir14_value holder, size_t field);
    void (*set_field)(mir14_context *, size_t box, mir14_value holder, size_t field, mir14_value);
    void *(*get_data)(mir14_context *);
    void (*set_data)(mir14_context *, void *data, void (*destroy)(void *data));

    mir14_status (*wait_any)(mir14_context *, mir14_watch *, size_t count, int64_t milliseconds);
    void (*forget_descriptor)(mir14_context *, int descriptor);
    mir14_status (*run_in_pool)(mir14_context *, void (*work)(void *data),
                                void (*abandon)(void *data), void *data);
    void (*set_scheduler)(mir14_context *, const mir14_scheduler *);
    void (*report_failure)(mir14_context *, const char *text, size_t length);
    bool (*has_tasks)(mir14_context *);
};

// The rest describes a plugin. `mirc --emit=glue` writes it from the interface.

typedef enum mir14_type_code {
    MIR14_TYPE_NULL,
    MIR14_TYPE_BOOL,
    MIR14_TYPE_INT,
    MIR14_TYPE_FLOAT,
    MIR14_TYPE_STRING,
    MIR14_TYPE_ARRAY,
    MIR14_TYPE_MAP,
    MIR14_TYPE_FUNC,
    MIR14_TYPE_BOX,
    MIR14_TYPE_ANY,
    MIR14_TYPE_BYTES,
    MIR14_TYPE_OWN_BOX,   // The plugin's box number `box`.
    MIR14_TYPE_NAMED_BOX, // Another kind of box, known by `name`.
} mir14_type_code;

typedef struct mir14_type {
    mir14_type_code code;
    bool is_optional;
    size_t box;
    const char *name; // As messages spell it.
} mir14_type;

typedef struct mir14_parameter {
    const char *name;
    mir14_type type;
} mir14_parameter;

// One C argument or result.
typedef union mir14_slot {
    bool boolean;
    int64_t integer;
    double real;
    void *pointer;
    mir14_string string;
    mir14_bytes bytes;
    mir14_value value;
} mir14_slot;

// Calls a function with its receiver's state, if any, and then its arguments.
typedef mir14_status (*mir14_thunk)(mir14_context *, const mir14_slot *arguments,
                                    mir14_slot *result);

typedef enum mir14_role {
    MIR14_ROLE_FUNCTION,
    MIR14_ROLE_BIRTH,
    MIR14_ROLE_METHOD,
    MIR14_ROLE_FINI,
} mir14_role;

typedef struct mir14_function_descriptor {
    const char *name;      // Without its box's.
    const char *signature; // Equal signatures are called alike.
    mir14_role role;
    bool raises;
    bool takes_context;
    size_t box;
    const mir14_parameter *parameters; // Without the receiver.
    size_t parameter_count;
    mir14_type result;
    void (*address)(void);
    mir14_thunk thunk;
} mir14_function_descriptor;

typedef struct mir14_box_descriptor {
    const char *name;
    const char *signature;
    size_t field_count;
    mir14_status (*fini)(mir14_context *, void *state);
} mir14_box_descriptor;

// What a plugin's one entry point, `mir14_plugin_NAME(void)`, points to.
typedef struct mir14_descriptor {
    uint32_t abi_version;
    uint32_t host_size; // The sizeof(mir14_host) that the plugin was compiled with.
    const char *name;
    const mir14_box_descriptor *boxes;
    size_t box_count;
    const mir14_function_descriptor *functions;
    size_t function_count;
} mir14_descriptor;

#ifdef __cplusplus
}
#endif

#endif
