// A MIR14 program. Front ends fill in names; mir_resolve() fills in the members marked "resolved".
// Everything lives in the session's arena.
#pragma once

#include "mir/builtin.h"
#include "runtime/contract/operator.h"
#include "support/session.h"
#include "support/table.h"

typedef struct MirBlock MirBlock;
typedef struct MirBox MirBox;
typedef struct MirFunction MirFunction;
typedef struct MirPlugin MirPlugin;

typedef enum MirOpcode {
#define OPCODE(name, spelling) MIR_##name,
#include "mir/opcodes.def"
#undef OPCODE
} MirOpcode;

typedef enum MirForm {
    MIR_FORM_NONE,
    MIR_TYPEOP_IS,
    MIR_TYPEOP_AS,
    MIR_CALL_FUNCTION, // `name` is "f" or "Box.method".
    MIR_CALL_NEW,      // `name` is a box.
    MIR_CALL_ALLOC,
    MIR_CALL_BIND,
    MIR_CALL_CLOSURE,
    MIR_CALL_DROP,  // Only after mir_end_lifetimes(): the register lets go of its value.
    MIR_CALL_ENTRY, // Only after mir_tabulate_literals(): the entry of `table` at a position.
    MIR_BOXCALL_METHOD,
    MIR_BOXCALL_GET, // On a MapBox these two read and write the key `name`.
    MIR_BOXCALL_SET,
} MirForm;

typedef enum MirTypeKind {
    MIR_TYPE_ANY, // No annotation.
    MIR_TYPE_NULL,
    MIR_TYPE_BOOL,
    MIR_TYPE_INT,
    MIR_TYPE_FLOAT,
    MIR_TYPE_STRING,
    MIR_TYPE_FUNC,
    MIR_TYPE_BOX,   // Whatever has TAG_BOX, closures too.
    MIR_TYPE_NAMED, // `name`; resolves to `box`, or to one of the next five kinds.
    MIR_TYPE_ARRAY,
    MIR_TYPE_MAP,
    MIR_TYPE_WEAK,
    MIR_TYPE_FIBER,
    MIR_TYPE_ERROR,
    MIR_TYPE_BYTES, // For a plugin or an extern: a string that need not be text.
    // The C types of an extern, with bool, bytes and func, and MIR_TYPE_NULL for no result.
    MIR_TYPE_I8,
    MIR_TYPE_I16,
    MIR_TYPE_I32,
    MIR_TYPE_I64,
    MIR_TYPE_U8,
    MIR_TYPE_U16,
    MIR_TYPE_U32,
    MIR_TYPE_U64,
    MIR_TYPE_F32,
    MIR_TYPE_F64,
    MIR_TYPE_PTR,
    MIR_TYPE_CSTRING,
} MirTypeKind;

typedef struct MirType {
    MirTypeKind kind;
    bool is_optional; // `T?` in a plugin's interface: null fits, and a last one may be left out.
    uint32_t column;  // On its instruction's or function's line, for diagnostics; 0 if unknown.
    const char *name;
    MirBox *box;                  // Resolved.
    const MirFunction *signature; // Of an extern's `func`.
} MirType;

// An index into the function's `registers`.
typedef uint32_t MirRegister;
#define MIR_NO_REGISTER UINT32_MAX

typedef enum MirOperandKind {
    MIR_OPERAND_NULL,
    MIR_OPERAND_BOOL,
    MIR_OPERAND_INT,
    MIR_OPERAND_FLOAT,
    MIR_OPERAND_STRING,
    MIR_OPERAND_STATIC,
    MIR_OPERAND_REGISTER,
} MirOperandKind;

typedef struct MirOperand {
    MirOperandKind kind;
    uint32_t column; // On the instruction's line, for diagnostics; 0 if unknown.
    union {
        bool boolean;
        int64_t integer;
        double real;
        Text string;
        struct {
            const char *name;
            MirBox *box; // Resolved.
        };
        MirRegister reg;
    };
} MirOperand;

typedef VECTOR(MirOperand) MirOperands;

typedef struct MirEdge {
    MirBlock *target;
    MirOperands arguments;
} MirEdge;

typedef struct MirInstruction {
    MirOpcode opcode;
    MirForm form;
    Operator operation;
    MirRegister result;
    uint32_t name_column; // Where `name` is on the line, for diagnostics; 0 if unknown.
    bool is_tail;         // A call that ends the frame first. `ret` of its result follows.
    bool runs_once;       // It builds a literal that opt/shared_literals.c keeps.
    MirOperands operands;
    const char *name;
    const char *hint;        // Of a boxcall, or NULL: ends the message if the member is missing.
    MirType type;            // Resolved too for `new` and `alloc`: what they make.
    MirEdge *edges;          // One for a jump, two for a branch.
    MirBlock **predecessors; // Of a phi.
    const MirOperands *table;
    MirFunction *function;  // Resolved: the callee, or the birth that `new` runs, if any.
    const Builtin *builtin; // Resolved: the callee, where `function` is not.
    Location location;      // In the file that was read.
    Location origin;        // In the author's source, if `loc` or a front end gave one.
} MirInstruction;

struct MirBlock {
    const char *label;
    uint32_t index;                 // In the function's `blocks`.
    VECTOR(MirRegister) parameters; // A handler has one, the error.
    VECTOR(MirInstruction) instructions;
    MirBlock *handler;
    VECTOR(MirRegister) survivors; // Of a handler, after mir_end_lifetimes(): see there.
    Location location;
};

typedef struct MirRegisterInfo {
    const char *name;     // Without the %. Unique in the function.
    const char *variable; // What a debugger calls it, or NULL for a temporary.
} MirRegisterInfo;

typedef struct MirParameter {
    MirRegister reg;  // In a function with a body.
    const char *name; // In a plugin's interface.
    MirType type;
} MirParameter;

typedef enum MirFunctionKind {
    MIR_FUNCTION_DEFINED,
    MIR_FUNCTION_EXTERN,
    MIR_FUNCTION_PLUGIN,
} MirFunctionKind;

struct MirFunction {
    MirFunctionKind kind;
    const char *name;       // "f", or "Box.method".
    const char *owner_name; // For a method, the two parts of `name`; else NULL.
    const char *method_name;
    MirBox *owner; // Resolved.
    MirPlugin *plugin;
    uint32_t index;         // In the program's `functions`.
    uint32_t plugin_number; // Resolved: what mir14_call_plugin() takes.
    bool is_private;
    bool is_exported;
    bool is_dispatcher;              // Made up by the compiler: see infer/receivers.c.
    bool is_constant;                // Declared with `const`: it only returns a literal.
    bool is_variadic;                // Of an extern.
    const char *symbol;              // Likewise: its name in C, or NULL if that is `name`.
    bool raises;                     // In a plugin's interface.
    VECTOR(MirParameter) parameters; // A method's receiver is the first, except in a plugin birth.
    MirType result;
    VECTOR(MirRegisterInfo) registers;
    VECTOR(MirBlock *) blocks; // The first is the entry.
    Table register_names;      // The names that are taken.
    Table labels;
    MirFunction *first_overload; // Resolved: the head of the list below; NULL in the head.
    MirFunction *next_overload;  // Resolved: the same name with another number of parameters.
    Location location;           // Its source is the file that `private` means.
};

typedef VECTOR(const char *) MirNames;

struct MirBox {
    const char *name;
    uint32_t index; // In the program's `boxes`.
    bool is_static;
    bool holds_variables; // Made up by mir/cells.c. No field is read before it is assigned.
    bool starts_null; // Made up by opt/shared_literals.c. Its field is read before it is assigned.
    bool is_tuple;    // Made up by opt/tuples.c to stand for arrays. The same holds.
    bool is_private;
    MirPlugin *plugin; // Then its fields are the plugin's own, and no program sees them.
    MirNames parent_names;
    MirNames own_fields;
    VECTOR(MirBox *) parents;      // Resolved.
    VECTOR(MirBox *) lineage;      // Resolved: itself, then its ancestors, depth first, each once.
    MirNames fields;               // Resolved: inherited ones first, each name once.
    VECTOR(MirFunction *) methods; // Resolved: its own.
    Table fields_by_name;          // Resolved: for the questions below.
    Table methods_by_name;
    Location location;
};

struct MirPlugin {
    const char *name;
    VECTOR(MirBox *) boxes;          // Also among the program's.
    VECTOR(MirFunction *) functions; // Likewise: functions, births and methods, as written.
    Location location;
};

// A file that another one asks for. The loader finds and reads it.
typedef struct MirImport {
    const char *path;
    Location location;
} MirImport;

typedef struct MirProgram {
    Session *session;
    VECTOR(MirFunction *) functions;
    VECTOR(MirBox *) boxes;
    VECTOR(MirPlugin *) plugins;
    VECTOR(MirImport) imports;
    VECTOR(Text) lost_declarations; // The text of those that were left out for a syntax error.
    Location script;    // Where the top-level statements start, if Nyash made `main` of them.
    MirFunction *main;  // Resolved. NULL in a library.
    bool has_callbacks; // After mir_prepare(): any extern may call a closure.
} MirProgram;

// Whether any function of a resolved program calls the built-in function.
bool mir_calls_builtin(const MirProgram *program, const char *name);

// Where run-time errors, debuggers and --explain say that an instruction is.
static inline Location mir_origin(const MirInstruction *instruction) {
    return instruction->origin.source ? instruction->origin : instruction->location;
}

// Another column of the same line, unless that is 0.
Location mir_at_column(Location location, uint32_t column);

const char *mir_opcode_name(MirOpcode opcode);
const char *mir_operator_name(Operator operation);

// For literals other than static boxes. Floats are compared by their bits.
bool mir_same_literal(MirOperand left, MirOperand right);

bool mir_is_terminator(const MirInstruction *instruction);
size_t mir_edge_count(const MirInstruction *instruction);

static inline MirInstruction *mir_terminator(const MirBlock *block) {
    return &VECTOR_LAST(&block->instructions);
}

// Whether a handler counts as reachable from here: all but const, copy, phi, jump, ret and drop.
bool mir_can_fail(const MirInstruction *instruction);

// How mir14_raise_type() and the printer spell a type.
const char *mir_type_name(MirType type);
// The kind of the built-in box of that name, or MIR_TYPE_NAMED if there is none.
MirTypeKind mir_builtin_box(const char *name);

// Questions about a resolved program.

// How many arguments a call must give: fewer than the parameters only if the last are optional.
size_t mir_required_arguments(const MirFunction *function);
bool mir_accepts(const MirFunction *function, size_t argument_count);
// What a closure of the function runs, when it has so many arguments with the bound ones: the
// function or one of its overloads. NULL if none takes them.
const MirFunction *mir_closure_target(const MirFunction *function, size_t argument_count);
bool mir_is_plugin_birth(const MirFunction *function);
// Whether a plugin's function takes and gives only numbers and bools, and has no way to the host.
bool mir_is_plain(const MirFunction *function);

bool mir_box_is_a(const MirBox *box, const MirBox *ancestor);
// The position in `fields`, or -1.
ptrdiff_t mir_find_field(const MirBox *box, const char *name);
// The method that a boxcall with so many arguments after the receiver runs, or NULL: the box's
// own, else that of the first parent that has one.
MirFunction *mir_find_method(const MirBox *box, const char *name, size_t argument_count);
// A static box with this field holds a constant, which workers inherit. The field is set last.
#define MIR_DEFINED_FIELD "is:defined"
bool mir_holds_constant(const MirBox *box);
// The box's toString(), else its str(), else NULL.
MirFunction *mir_find_text_method(const MirBox *box);
