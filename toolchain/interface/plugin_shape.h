// How a plugin's interface looks in C, by the rules that mir14/plugin.h states.
#pragma once

#include "interface/c_text.h"

typedef enum Role {
    ROLE_FUNCTION,
    ROLE_BIRTH,
    ROLE_METHOD,
    ROLE_FINI,
} Role;

typedef struct BoxShape {
    const MirBox *box;
    const char *state; // The author's structure.
    const char *fini;
    bool fini_raises;
} BoxShape;

typedef struct ParameterShape {
    const MirParameter *source;
    const char *name;
    Passing passing;
} ParameterShape;

typedef struct FunctionShape {
    const MirFunction *function;
    const char *short_name; // Without its box's or plugin's.
    const char *name;
    Role role;
    size_t box;
    bool has_receiver;
    bool takes_context;
    VECTOR(ParameterShape) parameters; // Without the receiver.
    Passing result;                    // Its type is NULL if there is none.
} FunctionShape;

typedef struct PluginShape {
    const MirPlugin *plugin;
    VECTOR(BoxShape) boxes;
    VECTOR(FunctionShape) functions;
    Table box_shapes; // By name.
} PluginShape;

PluginShape plugin_shape(Writer *writer, const MirPlugin *plugin);

// The number of the plugin's box that a type names, or -1.
ptrdiff_t own_box_of(const PluginShape *shape, MirType type);

// Declares the author's structures and functions.
void put_prototypes(Writer *writer, const PluginShape *shape);
