// What the VM and compiled code call, beside the built-ins of builtins.def. Every rule of meaning
// and every message is behind these functions, so that engines differ only in their fast paths.
//
// A function that can fail leaves an error pending in the Runtime, and gives null or zero. Truth
// values are whole words, so that no target's rule for narrow arguments matters.
#pragma once

#include "runtime/contract/operator.h"
#include "runtime/contract/program.h"

// Starting and ending.

// Runs an executable's program on a large stack, reports an uncaught error, and gives the exit
// status. `runtime` is program->instance_size zeroed bytes.
int64_t mir14_run(Runtime *runtime, const Program *program, int64_t argc, char **argv);
_Noreturn void mir14_exit_uncaught(Runtime *runtime);
_Noreturn void mir14_stack_exhausted(Runtime *runtime);

// Memory.

// Gives a cell for a user box or closure when its free list is empty, or of any size beyond
// LARGEST_CELL. The caller writes the header and clears the counted fields before it calls the
// runtime again. May collect cycles.
Object *mir14_allocate(Runtime *runtime, uint64_t size);
// Frees an object whose count has reached zero, and releases what it holds, in constant stack.
void mir14_destroy(Runtime *runtime, Object *object);
// Releases each of the values, and leaves null in its place.
void mir14_release_all(Runtime *runtime, Value *values, uint64_t count);

// Operators, for all kinds of operand.

Value mir14_unary(Runtime *runtime, uint64_t operation, Value operand);
Value mir14_binary(Runtime *runtime, uint64_t operation, Value left, Value right);
uint64_t mir14_order(Runtime *runtime, uint64_t operation, Value left, Value right);
uint64_t mir14_equal(Value left, Value right);
uint64_t mir14_truth(Runtime *runtime, Value condition);
Value mir14_cast(Runtime *runtime, uint64_t tag, Value value);

// Strings. The append functions consume `left`, and extend it in place if nothing else holds it.

StringWord mir14_string_join(Runtime *runtime, StringWord left, StringWord right);
StringWord mir14_string_append(Runtime *runtime, StringWord left, StringWord right);
StringWord mir14_string_from_int(Runtime *runtime, int64_t number);
uint64_t mir14_string_equal(StringWord left, StringWord right);
int64_t mir14_string_compare(StringWord left, StringWord right);

// Arrays and maps. Only the compiler asks for a Storage other than STORAGE_TAGGED, and it proves
// that every element will fit. Built-ins work on any storage, and their new arrays may have any.

Array *mir14_array_new(Runtime *runtime, uint64_t storage);
void mir14_array_grow(Runtime *runtime, Array *array); // Makes room for one more element.
void mir14_array_convert(Runtime *runtime, Array *array, uint64_t storage);
Map *mir14_map_new(Runtime *runtime);
// The arrayget and arrayset instructions, for any operands.
Value mir14_index_get(Runtime *runtime, Value array, Value index);
void mir14_index_set(Runtime *runtime, const Value *array_index_and_element);

// Errors. Each of these leaves one pending.

void mir14_raise_type(Runtime *runtime, const char *expected, Value found);
// `position` counts from 1, without the receiver.
void mir14_raise_argument(Runtime *runtime, const char *callee, uint64_t position,
                          const char *expected, Value found);
// Also for a method that exists with another number of arguments.
void mir14_raise_no_method(Runtime *runtime, Value receiver, const char *name, uint64_t count);
void mir14_raise_no_field(Runtime *runtime, Value receiver, const char *name);
// For a value that is no closure, or one that takes another number of arguments.
void mir14_raise_not_callable(Runtime *runtime, Value callee, uint64_t count);

// Gives the pending error its origin, unless it has one.
void mir14_error_locate(Runtime *runtime, const char *file, uint64_t line);
// Adds a frame to the call stack that is printed if the pending error stays uncaught.
void mir14_error_trace(Runtime *runtime, const char *function, const char *file, uint64_t line);
// Takes the pending error. Plugin boxes that were let go while it was pending are destroyed now,
// newest first, so the order in which an engine unwinds cannot be seen.
Object *mir14_error_catch(Runtime *runtime);

// C functions.

// `scratch` is eight bytes that hold a short string. Null gives NULL; a NUL inside is a ValueError.
const char *mir14_to_cstring(Runtime *runtime, Value string, char *scratch);
Value mir14_from_cstring(Runtime *runtime, const char *string);

// Plugins. The calls check their arguments, among which a method's receiver is the first. No name
// here may start with mir14_plugin_, as plugins' entry points do.

// For Program.load_plugins. A failure leaves an error pending.
void mir14_load_plugins(Runtime *runtime);
// Calls a function, birth or method by its number in the program.
Value mir14_call_plugin(Runtime *runtime, uint64_t number, const Value *arguments, uint64_t count);
// Calls a method of any plugin box by name, through libffi. `name` is constant for the run.
Value mir14_send_to_plugin(Runtime *runtime, const char *name, const Value *arguments,
                           uint64_t count);

// Compiled code may call a plugin's C function itself, between these two, once it knows that the
// receiver has a state and that the arguments fit. The first gives the function's context.
typedef struct PluginCall PluginCall;
void *mir14_begin_plugin_call(Runtime *runtime, uint64_t number, const Value *arguments,
                              uint64_t count, PluginCall *call);
Value mir14_end_plugin_call(Runtime *runtime, PluginCall *call, uint64_t status);
// These make such an argument. They give false, and raise nothing, for a value that does not fit.
typedef struct PluginString PluginString;
uint64_t mir14_to_plugin_bytes(Runtime *runtime, Value value, PluginString *string);
uint64_t mir14_to_plugin_string(Runtime *runtime, Value value, PluginString *string);
