// Assembly text for the GNU assembler: templates, labels and the pool of constants.
//
// Code and data name symbol N of the module only as .LsN, so that no name can be mistaken for a
// register or for syntax.
#pragma once

#include "tmd/code.h"

#define RULE_MARK "rule at "

typedef struct PoolWord {
    const LirSymbol *symbol; // Its address, or if NULL, `number`.
    int64_t number;
} PoolWord;

typedef struct AssemblyWriter {
    Arena *arena;
    FILE *stream;
    const Machine *machine;
    const bool *is_traced; // By symbol: calls of it go in the call table.
    bool describes_source;
    // The assembler is told that a rule's lines are from a file named RULE_MARK LINE,COLUMN.
    bool marks_rules;
    uint32_t label_count; // Code labels are .L0 and up.
    VECTOR(PoolWord) pool;
    Table pool_labels;
    Table file_numbers;
    Location location; // The last one given to the assembler.
} AssemblyWriter;

// The values of a step's parameters, as far as it has them.
typedef struct StepArguments {
    unsigned registers[2];
    int64_t number;
    const LirSymbol *symbol;
    uint32_t label;
} StepArguments;

void write_text(AssemblyWriter *writer, const char *text);
void write_number(AssemblyWriter *writer, const char *before, int64_t number, const char *after);
// In quotes, for a directive that takes a string.
void write_string(AssemblyWriter *writer, Text text);

// `template` picks the sense of a branch, and is otherwise 0.
void write_match(AssemblyWriter *writer, const Match *match, size_t template,
                 const Operand *operands, uint32_t label);
void write_step(AssemblyWriter *writer, Step step, StepArguments arguments);

// Declares the file to the assembler if it is new.
uint32_t writer_file_number(AssemblyWriter *writer, const Source *source);
// Gives what follows a line of the source, if the source is being described.
void write_location(AssemblyWriter *writer, Location location, bool ends_prologue);

void write_pool(AssemblyWriter *writer);
