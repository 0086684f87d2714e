// LIR, the seam between language and machine: typed machine values in SSA form with join
// arguments, memory and calls, and no knowledge of boxes. It is the same for every target.
//
// A block may be unreachable, and is then ignored. Otherwise each value's definition dominates its
// uses, but blocks after the entry come in any order. Nothing jumps to the entry.
#pragma once

#include "support/graph.h"
#include "support/session.h"
#include "support/table.h"

typedef enum LirOpcode {
#define OPCODE(name, spelling) LIR_##name,
#include "lir/opcodes.def"
#undef OPCODE
} LirOpcode;

typedef enum LirType {
    // The types of values. A bool is never in memory.
    LIR_BOOL,
    LIR_I64,
    LIR_F64,
    LIR_PTR,
    // Only in memory accesses, data and the signatures of C functions. The value is an i64 or an
    // f64, narrowed on its way out and extended on its way in.
    LIR_I8,
    LIR_I16,
    LIR_I32,
    LIR_U8,
    LIR_U16,
    LIR_U32,
    LIR_F32,
} LirType;

// An index into the function's `values`.
typedef uint32_t LirValue;
typedef VECTOR(LirValue) LirValues;
typedef VECTOR(LirType) LirTypes;

enum {
    LIR_RESULT_LIMIT = 8,
    LIR_SIZE_LIMIT = 1 << 30, // Of a frame or a variable, in bytes.
};

// A C function has at most one result, or two i64 that it returns as a structure. A function that
// is internal and whose address is never taken may have up to LIR_RESULT_LIMIT of any value type,
// and any calling convention.
typedef struct LirSignature {
    LirTypes parameters;
    LirTypes results;
    size_t fixed_count; // Of a variadic import's parameters, or else 0. The rest are one call's.
} LirSignature;

typedef struct LirBlock LirBlock;
typedef struct LirSymbol LirSymbol;

typedef struct LirEdge {
    LirBlock *target;
    LirValues arguments;
    int64_t match;
} LirEdge;

typedef enum LirLikelihood {
    LIR_EITHER,
    LIR_LIKELY,
    LIR_UNLIKELY,
} LirLikelihood;

// Accesses in two different regions never overlap, unless one region is LIR_ANY_REGION.
typedef uint32_t LirRegion;
enum {
    LIR_ANY_REGION = 0
};

// What the call table says of a call. A back end that inlines the call's function adds the sites of
// the call that it replaces.
typedef struct LirSite {
    uint32_t number; // From 1 to INT32_MAX.
    const struct LirSite *outer;
} LirSite;

typedef struct LirInstruction {
    LirOpcode opcode;
    LirValue result; // The first of `result_count` consecutive values.
    uint32_t result_count;
    LirType access;
    LirRegion region;
    LirLikelihood likelihood; // That a branch's condition is true.
    int64_t integer;
    LirValues operands;
    LirSymbol *symbol;
    const LirSignature *signature;
    VECTOR(LirEdge) edges;
    const LirSite *site; // Of a call, or NULL.
    Location location;
} LirInstruction;

struct LirBlock {
    uint32_t index;       // In the function's `blocks`.
    const char *label;    // Its name in MIR, for --trace-phi, or NULL.
    LirValues parameters; // The entry's are the function's.
    VECTOR(LirInstruction) instructions;
};

typedef struct LirValueInfo {
    LirType type;
    const char *name; // Its register in MIR, for --trace-phi, or NULL.
} LirValueInfo;

// How a debugger shows a slot.
typedef enum LirDisplay {
    LIR_DISPLAY_NONE,
    LIR_DISPLAY_BOOL, // In a whole word.
    LIR_DISPLAY_INT,
    LIR_DISPLAY_FLOAT,
    LIR_DISPLAY_TAGGED, // A word of tag, then a word of payload.
} LirDisplay;

// Memory in the frame, aligned to 8 bytes.
typedef struct LirSlot {
    uint64_t size;
    LirDisplay display;
    const char *variable;
} LirSlot;

// An integer, `bytes` if they are not NULL, or the address of `symbol` if that is not.
typedef struct LirDatum {
    LirType type;
    int64_t integer;
    Text bytes;
    LirSymbol *symbol;
} LirDatum;

typedef enum LirLinkage {
    LIR_INTERNAL,
    LIR_EXPORTED,
    LIR_IMPORTED,
    LIR_OPTIONAL, // Imported, with the address 0 if nothing defines it.
} LirLinkage;

typedef enum LirSymbolKind {
    LIR_FUNCTION,
    LIR_CONSTANT, // `data`, with no padding, aligned to 8 bytes.
    LIR_VARIABLE, // `size` zeroed bytes, aligned to 16.
} LirSymbolKind;

// Promises and hints about a function.
enum {
    LIR_NO_RETURN = 1 << 0,
    LIR_COLD = 1 << 1,
    LIR_READS_ONLY = 1 << 2, // It writes no memory, and returns.
    LIR_INLINE = 1 << 3,
    LIR_NO_INLINE = 1 << 4,
    LIR_ONCE = 1 << 5, // It is called about once in a run.
};

struct LirSymbol {
    LirSymbolKind kind;
    LirLinkage linkage;
    const char *name; // Unique in the module. May hold any byte but NUL.
    uint32_t index;   // In the module's `symbols`.

    LirSignature signature;
    unsigned attributes;
    const char *source_name; // What a debugger calls it, or NULL if it has no source.
    Location location;
    VECTOR(LirValueInfo) values;
    VECTOR(LirSlot) slots;
    VECTOR(LirBlock *) blocks; // The first is the entry.

    VECTOR(LirDatum) data;
    bool is_call_table; // A constant whose data the back end writes: see call_table.h.
    uint64_t size;
};

typedef struct LirModule {
    Arena *arena;
    VECTOR(LirSymbol *) symbols;
    Table symbols_by_name;
    // Lines for the linker wrapper, such as "runtime 1" and "plugin counter". A back end writes
    // them, each ended by NUL, to the section .mir14, which is not loaded.
    VECTOR(const char *) notes;
} LirModule;

// The type of the value that holds a `type` from memory or from C.
static inline LirType lir_value_type(LirType type) {
    if (type <= LIR_PTR)
        return type;
    return type == LIR_F32 ? LIR_F64 : LIR_I64;
}

// In bytes, in memory.
static inline int lir_type_size(LirType type) {
    if (type == LIR_I8 || type == LIR_U8)
        return 1;
    if (type == LIR_I16 || type == LIR_U16)
        return 2;
    return type <= LIR_PTR ? 8 : 4;
}

// Whether a parameter comes after the `...` of a variadic signature.
static inline bool lir_is_extra(const LirSignature *signature, size_t position) {
    return signature->fixed_count > 0 && position >= signature->fixed_count;
}

static inline bool lir_is_defined(const LirSymbol *symbol) {
    return symbol->linkage == LIR_INTERNAL || symbol->linkage == LIR_EXPORTED;
}

static inline bool lir_is_terminator(LirOpcode opcode) {
    return opcode >= LIR_JUMP;
}

// A direct call may leave its signature to the callee.
static inline const LirSignature *lir_call_signature(const LirInstruction *call) {
    return call->signature ? call->signature : &call->symbol->signature;
}

LirModule *lir_module_new(Arena *arena);

// Gives NULL if there is none.
LirSymbol *lir_find_symbol(const LirModule *module, const char *name);

// The name must be new, and must live as long as the module.
LirSymbol *lir_add_symbol(LirModule *module, LirSymbolKind kind, LirLinkage linkage,
                          const char *name);
LirBlock *lir_add_block(LirModule *module, LirSymbol *function);
LirValue lir_add_value(LirModule *module, LirSymbol *function, LirType type);

bool lir_signature_equal(const LirSignature *left, const LirSignature *right);

// For each symbol, by index, whether it is a function that keeps to C's calling convention: one
// that is not internal, or whose address is taken.
bool *lir_find_c_functions(Arena *arena, const LirModule *module);

// Over the symbols, by index, with an edge for each direct call.
Graph lir_call_graph(Arena *arena, const LirModule *module);

// Of a function's blocks, by index. Each must end in an instruction.
Graph lir_control_flow(Arena *arena, const LirSymbol *function);
Dominance lir_dominance(Arena *arena, const LirSymbol *function);
