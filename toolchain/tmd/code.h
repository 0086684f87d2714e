// A function as machine instructions. Selection makes it over numbered values, allocation gives
// each value a home, and emission prints it. Nothing in it is particular to one machine.
#pragma once

#include "lir/module.h"
#include "support/graph.h"
#include "tmd/description/machine.h"

enum {
    WORD_SIZE = 8
};

// What one binding of a rule stands for.
typedef union MatchArgument {
    uint32_t operand; // For a class: an index into the instruction's operands.
    const struct Match *match;
    int64_t number;
    const LirSymbol *symbol;
} MatchArgument;

typedef struct Match {
    const Rule *rule;
    MatchArgument *arguments;
} Match;

enum {
    ACCESS_READ = 1 << 0,
    ACCESS_WRITE = 1 << 1,
    ACCESS_EARLY = 1 << 2, // Written while others are still to be read.
};

typedef struct Operand {
    uint32_t value;
    uint8_t access;
    uint8_t holder; // After allocation, for a rule: the register that holds it here.
} Operand;

typedef enum PlaceKind {
    PLACE_VALUE, // Wherever its home is.
    PLACE_REGISTER,
    PLACE_SPILL,    // A word of the frame.
    PLACE_OUTGOING, // A word of the stack arguments of a callee,
    PLACE_INCOMING, // or of this function. Results that find no register are there too.
    PLACE_RECIPE,   // A constant, which one of the function's `recipes` makes where it is wanted.
} PlaceKind;

typedef struct Place {
    PlaceKind kind;
    uint32_t index;
} Place;

typedef struct Move {
    Place to;
    Place from;
    Bank bank;
} Move;

// Moves that happen at once.
typedef VECTOR(Move) Moves;

typedef enum CodeKind {
    CODE_RULE, // Its operands must be in registers. The first is the result, if there is one.
    CODE_MOVES,
    CODE_CALL, // `moves`, the call, then `result_moves`.
} CodeKind;

typedef struct Code {
    CodeKind kind;
    VECTOR(Operand) operands; // Every value that it touches, in moves too.
    Location location;

    Match match;
    RegisterSet clobbers;
    uint32_t latency;
    uint32_t units;
    uint8_t memory; // How it accesses `region`.
    LirRegion region;

    Moves moves;
    Moves result_moves;
    const LirSymbol *callee; // NULL for an indirect call.
    const LirSite *site;
    bool is_variadic;
    RegisterSet saved; // After allocation: volatile registers that outlive the call.
} Code;

typedef enum BlockExit {
    EXIT_JUMP,
    EXIT_BRANCH, // The last instruction is the branch.
    EXIT_RETURN,
    EXIT_TRAP,
} BlockExit;

typedef struct CodeBlock {
    VECTOR(Code *) code;
    BlockExit exit;
    Location location;               // Of a return.
    struct CodeBlock *successors[2]; // Of a branch: if true, and if false.
    VECTOR(struct CodeBlock *) predecessors;
    uint32_t index;
    uint32_t depth;    // In loops.
    uint32_t coldness; // As in BlockShape.
    bool heads_loop;
    uint32_t first; // During allocation: how many instructions come before it.
} CodeBlock;

// From the bottom up: outgoing arguments, LIR's slots, spills, and preserved registers.
typedef struct CodeFunction {
    Session *session;
    Arena *arena;
    const Machine *machine;
    const LirSymbol *symbol;
    bool optimizes;
    VECTOR(CodeBlock *) blocks;
    VECTOR(Bank) banks; // By value.
    VECTOR(Code *) recipes;
    bool makes_calls;
    int64_t *slot_offsets; // From the stack pointer, as is the next.
    int64_t spill_offset;

    // The results of allocation.
    Place *homes; // By value: a register or a spill.
    uint32_t spill_count;
    RegisterSet used;
} CodeFunction;

// A guess at how often it runs for each call of its function: 8 times for each loop around it, and
// once in 128 for each unlikely edge before it.
static inline double block_frequency(const CodeBlock *block) {
    unsigned depth = block->depth < 8 ? block->depth : 8;
    unsigned coldness = block->coldness < 3 ? block->coldness : 3;
    return (double)(1U << 3 * depth) / (double)(1U << 7 * coldness);
}

// The registers of a class that the allocator may hand out.
static inline RegisterSet allocatable(const Machine *machine, Bank bank) {
    return machine->banks[bank] & ~machine->roles[ROLE_SCRATCH];
}
