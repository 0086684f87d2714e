// A processor as its .tmd file describes it; docs/tmd.md defines the language. A Machine that has
// been read is consistent: names are resolved, patterns are well typed, every step has a variant
// that always applies, and the calling convention uses only registers that a call may change.
#pragma once

#include "support/session.h"

typedef enum TmdOperation {
#define OPERATION(name, ...) TMD_##name,
#include "tmd/description/operations.def"
#undef OPERATION
    TMD_OPERATION_COUNT
} TmdOperation;

typedef struct OperationInfo {
    const char *spelling;
    const char *result;
    const char *operands;
    bool commutes;
} OperationInfo;

extern const OperationInfo tmd_operations[TMD_OPERATION_COUNT];

typedef enum Step {
#define STEP(name, ...) STEP_##name,
#include "tmd/description/steps.def"
#undef STEP
    STEP_COUNT
} Step;

// The two classes of registers. They are also the first two nonterminals.
typedef enum Bank {
    BANK_I64,
    BANK_F64,
    BANK_COUNT
} Bank;

enum {
    NONTERMINAL_STATEMENT = BANK_COUNT, // What a store or a branch reduces to.
    NONTERMINAL_LIMIT = 16,
    REGISTER_LIMIT = 64,
    UNIT_LIMIT = 32,
    BINDING_LIMIT = 8,
    ARITY_LIMIT = 3,
    NO_BINDING = -1,
    VIEW_POOL = 1, // Of a number or a symbol: the label of a word that holds it.
};

typedef uint64_t RegisterSet;
typedef VECTOR(const char *) Strings;

static inline RegisterSet register_bit(unsigned number) {
    return (RegisterSet)1 << number;
}

#define REGISTERS_EACH(number, set)                                                                \
    for (RegisterSet rest = (set), (number) = 0;                                                   \
         rest && ((number) = (RegisterSet)__builtin_ctzll(rest), true); rest &= rest - 1)

typedef enum RegisterRole {
    ROLE_VOLATILE,
    ROLE_PRESERVED,
    ROLE_WINDOWED, // Preserved by the hardware.
    ROLE_SCRATCH,
    ROLE_COUNT
} RegisterRole;

typedef struct Register {
    const char *name;
    Bank bank;
    Strings views;
    unsigned inside; // What a callee calls it: itself, unless a window turns.
} Register;

typedef struct Nonterminal {
    const char *name;
    Strings views;
} Nonterminal;

typedef enum BindingKind {
    BINDING_NONTERMINAL,
    BINDING_NUMBER,
    BINDING_SYMBOL,
} BindingKind;

// A leaf of a pattern, or a parameter of a step.
typedef struct Binding {
    const char *name;
    BindingKind kind;
    unsigned nonterminal;
    int64_t least;
    int64_t most;
} Binding;

typedef struct Pattern {
    TmdOperation operation; // TMD_VALUE if this is a nonterminal.
    int binding;            // NO_BINDING unless this is a leaf.
    const struct Pattern *children[ARITY_LIMIT];
} Pattern;

typedef enum PieceKind {
    PIECE_TEXT,
    PIECE_BINDING,
    PIECE_RESULT,
    PIECE_LABEL,
} PieceKind;

typedef struct Piece {
    PieceKind kind;
    Text text;
    unsigned binding;
    unsigned view;
} Piece;

typedef VECTOR(Piece) Template;

// A rule, or a variant of a step, which has no pattern.
typedef struct Rule {
    Location location;
    unsigned nonterminal;
    const Pattern *pattern;
    VECTOR(Binding) bindings;
    // An operand has one for each view, a branch one for each sense, anything else one.
    VECTOR(Template) templates;
    int tied;          // The binding that shares the result's register, or NO_BINDING.
    bool writes_early; // It reads an operand after the line that first names its result.
    RegisterSet clobbers;
    uint32_t cost;
    uint32_t latency;
    uint32_t units; // A bit for each that it occupies for one cycle.
} Rule;

typedef VECTOR(const Rule *) Rules;
typedef VECTOR(unsigned) RegisterList;

typedef enum Passing {
    PASSING_BY_CLASS,
    PASSING_BY_CLASS_THEN_I64,
    PASSING_BY_POSITION,
} Passing;

typedef struct Convention {
    Passing passing;
    RegisterList arguments[BANK_COUNT];
    RegisterList results[BANK_COUNT];
    RegisterList indirect; // Exactly one: it carries the address of an indirect callee.
    RegisterList link;     // At most one: a call leaves its return address there.
} Convention;

// In bytes, but for `reach`.
typedef struct FrameRules {
    int64_t alignment;
    int64_t pushed;   // By the call instruction.
    int64_t bias;     // From the stack pointer to the frame's true bottom.
    int64_t reserved; // Below the stack arguments.
    int64_t shadow;   // The least room for stack arguments.
    int64_t probe;    // Between touches of a large frame.
    int64_t reach;    // In instructions: the longest function that needs no far jumps, or 0.
} FrameRules;

typedef struct Unit {
    const char *name;
    int64_t count;
} Unit;

typedef struct Machine {
    const char *architecture; // The first part of a target triple.
    Location location;
    Strings assembler_options;
    Strings preamble;
    VECTOR(Nonterminal) nonterminals;
    VECTOR(Register) registers; // In the order in which the allocator prefers them.
    RegisterSet banks[BANK_COUNT];
    RegisterSet roles[ROLE_COUNT];
    Convention convention;
    FrameRules frame;
    VECTOR(Unit) units;
    // By the root of the pattern, so that chain rules are under TMD_VALUE. A pattern with
    // operations that commute is here once in each order.
    Rules rules[TMD_OPERATION_COUNT];
    Rules steps[STEP_COUNT];
} Machine;

const Machine *tmd_read_machine(Session *session, const Source *source);

static inline unsigned machine_scratch(const Machine *machine, Bank bank) {
    return (unsigned)__builtin_ctzll(machine->roles[ROLE_SCRATCH] & machine->banks[bank]);
}

static inline bool binding_admits(const Binding *binding, int64_t number) {
    return binding->least <= number && number <= binding->most;
}
