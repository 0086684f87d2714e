// What the parts of the MIR JSON reader share:
//
//   read.c          the root, boxes, functions and the entry point
//   signature.c     parameters and results
//   body.c          blocks, edges and phis
//   instructions.c  every other op, but for calls.c
//   operands.c      registers, literals and types
//   fields.c        the fields that boxes use without declaring them
//   stale.c         copies and releases that name registers which may hold nothing
#pragma once

#include "mir/build.h"
#include "json/read.h"

// A register of the file. Registers are variables, so most facts need a single assignment.
typedef struct Slot {
    MirRegister reg;
    MirRegister cell; // The cell that `load` and `store` name by this register's number.
    size_t assignment_count;
    const Json *definition; // The last instruction to assign it; NULL for a parameter.
    const Json *hint;       // Its entry in value_types.
    MirBox *receiver_of;
    struct Slot *source; // What it only copies, once asked for; itself if nothing.
} Slot;

// The function whose instructions are being read.
typedef struct FunctionReader {
    MirFunction *function;
    Table slots;     // By number.
    Table blocks;    // By id.
    MirBlock *block; // Where instructions go.
    Location location;
    Location origin;
} FunctionReader;

// A method of `owner` runs on a `borrower`, or on a box of unknown type if that is NULL.
typedef struct Loan {
    MirBox *owner;
    MirBox *borrower;
} Loan;

typedef struct Reader {
    Session *session;
    Arena *arena;
    MirProgram *program;
    bool is_literal; // The root has "mir14": none of Hakorune's habits need be made up for.
    bool repeats_receivers;
    Table functions; // By their names in the file.
    Table boxes;
    VECTOR(MirBox *) box_list;
    Table sources; // Those that `loc` names, by scope and path.
    Table fields;  // Of each box, by box and name.
    Table field_names;
    MirNames stray_fields; // Used on boxes of unknown type.
    VECTOR(Loan) loans;
    Table loan_set;
    JsonLooseCalls *loose;
    FunctionReader body;
} Reader;

// The member under the first of these keys that is there. REQUIRED fails if none is.
#define OPTIONAL(reader, object, ...)                                                              \
    member_of(reader, object, (const char *[]){__VA_ARGS__, NULL}, false)
#define REQUIRED(reader, object, ...)                                                              \
    member_of(reader, object, (const char *[]){__VA_ARGS__, NULL}, true)
// Whether a string is among these.
#define IS_ONE_OF(name, ...) is_listed(name, (const char *[]){__VA_ARGS__, NULL})
// Appends an instruction with one or more operands.
#define EMIT(reader, opcode, result, ...)                                                          \
    emit(reader, opcode, result, (MirOperand[]){__VA_ARGS__},                                      \
         sizeof((MirOperand[]){__VA_ARGS__}) / sizeof(MirOperand))

// operands.c
const Json *member_of(Reader *reader, const Json *object, const char *const *keys,
                      bool is_required);
bool is_listed(const char *name, const char *const *list);
bool read_flag(Reader *reader, const Json *object, const char *key);
const char *read_name(Reader *reader, const Json *value);
int64_t read_number(Reader *reader, const Json *value);
int64_t read_number_key(Reader *reader, const Json *member);
// What the object's "loc" says, or nowhere.
Location read_loc(Reader *reader, const Json *object);
// The value's column if it is on the current instruction's line, else 0.
uint32_t column_of(const Reader *reader, const Json *value);
Slot *slot_numbered(Reader *reader, int64_t number);
MirRegister read_register(Reader *reader, const Json *value);
MirRegister new_register(Reader *reader);
MirOperand read_operand(Reader *reader, const Json *value);
MirOperand read_constant(Reader *reader, const Json *instruction);
MirType read_annotation(Reader *reader, const Json *value);
MirType read_tested_type(Reader *reader, const Json *value);
// The instruction with this op that alone gives the operand its value, through copies; or NULL.
const Json *defined_by(Reader *reader, const Json *operand, const char *op);
// The type of the operand, if it can only be a box that was made here or is the receiver.
const char *known_box_name(Reader *reader, const Json *operand);

// read.c
MirBox *find_or_add_box(Reader *reader, const char *name, Location location);
// The length of a name without its trailing /N. N goes in `arity`, or -1 if there is none.
size_t split_arity(const char *name, int *arity);

// signature.c
void read_signature(Reader *reader, const Json *declaration, const char *name);
void require_c_name(Reader *reader, const Json *declaration, const char *name);

// body.c
void read_body(Reader *reader, const Json *declaration);
MirInstruction *emit(Reader *reader, MirOpcode opcode, MirRegister result,
                     const MirOperand *operands, size_t count);
MirBlock *new_block(Reader *reader);
void emit_jump(Reader *reader, MirBlock *target);
MirEdge *emit_branch(Reader *reader, MirOperand condition, MirBlock *yes, MirBlock *no);

// instructions.c
void read_instruction(Reader *reader, const char *op, const Json *instruction);
MirOperand operand_at(Reader *reader, const Json *instruction, const char *key);
MirRegister result_of(Reader *reader, const Json *instruction);
MirInstruction *named(MirInstruction *instruction, MirForm form, const char *name);
MirOperand emit_operation(Reader *reader, Operator operation, MirRegister result, MirOperand left,
                          MirOperand right);

// calls.c
void read_call(Reader *reader, const Json *instruction);
void read_boxcall(Reader *reader, const Json *instruction);
void read_externcall(Reader *reader, const Json *instruction);
void read_newbox(Reader *reader, const Json *instruction);

// fields.c
void declare_field(Reader *reader, MirBox *box, const char *name);
void note_field(Reader *reader, const Json *receiver, const char *name);
void note_loan(Reader *reader, const Json *receiver, MirBox *owner);
void complete_fields(Reader *reader);

// stale.c
void repair_stale_reads(Reader *reader);
