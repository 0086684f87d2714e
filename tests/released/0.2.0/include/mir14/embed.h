// What the generated glue of a library calls. A host uses the library's own header instead.
#ifndef MIR14_EMBED_H
#define MIR14_EMBED_H

#include <mir14/abi.h>

typedef struct mir14_compiled_library mir14_compiled_library;

typedef struct mir14_export {
    const char *name;
    size_t number;
    const mir14_parameter *parameters;
    size_t parameter_count;
    mir14_type result;
} mir14_export;

mir14_status mir14_embed_create(const mir14_compiled_library *library, mir14_context **context);
void mir14_embed_destroy(mir14_context *context);
const char *mir14_embed_error(const mir14_context *context);
int mir14_embed_exit_status(const mir14_context *context);

// The first slot gets the result; the arguments follow it.
mir14_status mir14_embed_call(mir14_context *context, const mir14_export *callee,
                              mir14_slot *slots);

#endif
