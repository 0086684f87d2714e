// What the files of this stage share. A variable is one register, assigned as often as the source
// says.
#pragma once

#include "mir/build.h"
#include "nyash/resolve/names.h"

enum {
    NYASH_INLINE_TEST_LIMIT = 16, // A test for more boxes than this is a function of its own.
    NYASH_HANDLER_LIMIT = 5       // Of `cleanup` and `fini` within each other, as each is copied.
};

// Where a value is wanted: in a given register, or one of these. A given register may be a variable
// that the expression reads, so it is written only as the last step.
#define ANYWHERE (MIR_NO_REGISTER - 1)
#define NOWHERE MIR_NO_REGISTER

typedef enum Exit {
    EXIT_BY_RETURN,
    EXIT_BY_BREAK,
    EXIT_BY_CONTINUE,
    EXIT_KINDS
} Exit;

// A variable as one function holds it. A lambda has its own for each variable that it captures.
typedef struct Local {
    const Variable *variable;
    MirRegister reg; // Holds the cell, if the variable is shared.
    bool is_kept;    // Its value must live until it is replaced or leaves scope.
} Local;

// Something to do on every way out of a block: keep a variable alive, or run a handler.
typedef struct Duty {
    const Local *local;
    const Node *handler;
    MirBlock *outer_handler;     // Where errors went before it.
    MirBlock *landing;           // Where they go while it is pending.
    bool is_shared;              // Ways out jump to one copy of it, rather than repeat it.
    size_t shared_count;         // Among this duty and those beneath it.
    MirBlock *exits[EXIT_KINDS]; // The copies that have been asked for.
} Duty;

typedef struct Scope {
    size_t local_count;
    size_t duty_count;
} Scope;

// Every loop has this shape. The header tests, the latch steps, and `continue` goes to the latch.
typedef struct LoopForm {
    MirBlock *header;
    MirBlock *body;
    MirBlock *latch;
    MirBlock *exit;
    size_t duty_count;
} LoopForm;

// A member that some boxes treat differently from every other value.
typedef struct Fork {
    Location at;
    MirRegister into;
    MirBlock *other;
    MirBlock *end;
} Fork;

typedef struct ProgramBuilder {
    Nyash *nyash;
    Table builtins_used;   // By Nyash code.
    Table shared_tests;    // To the name of a function, by the items of its Boxes.
    Boxes declared_boxes;  // Filled when it is first needed.
    Table cells;           // To the MirBox for a shared Variable.
    Table born_statics;    // The set of the boxes whose `static` fields have a birth by now.
    Table exact_methods;   // From a shortened method to what ny_exact_method() gives.
    Table bodies;          // From a Function to what shared_body() in defaults.c gives.
    size_t helper_count;   // Lambdas, cells and shared tests.
    bool lifetimes_matter; // Whether a weak reference or a plugin could tell when a box goes.
} ProgramBuilder;

// The function that is being made.
typedef struct FunctionBuilder {
    ProgramBuilder *program;
    Nyash *nyash;
    Session *session;
    MirFunction *function;
    Box *box;         // What `me` is, if anything.
    bool is_static;   // In a `static` method, `me` stands for the box and may have no instance.
    bool takes_cells; // Its caller has made the cells of the shared parameters.

    MirBlock *block;
    bool is_reachable; // If not, the block is checked and then thrown away.
    MirBlock *handler;
    VECTOR(MirBlock *) layout; // The reachable blocks, in order.
    VECTOR(bool) is_reached;   // By block index.

    Table locals_by_variable;
    VECTOR(const Local *) locals; // Those in scope, but for the captured ones.
    VECTOR(Duty) duties;
    Table box_holders; // The names of variables that may be given a box.
    MirRegister result;
    const LoopForm *loop;
    const char *barrier; // What `return` may not leave, or NULL.
    int handler_depth;
    Location stray_word; // The latest unknown name that stood as a statement.

    struct FunctionBuilder *outer; // Of a lambda.
    VECTOR(const Local *) captures;
} FunctionBuilder;

// declare.c

// Adds each box to the MIR program, and each function without its body.
void ny_declare_in_mir(Nyash *nyash);
MirType ny_type_of_box(const Box *box);
MirType ny_lower_type(NyashType type);
// Frees the function's name for another use. Calls of it follow it.
void ny_rename_function(Nyash *nyash, MirFunction *renamed);
// Renames the program's functions that would take the place of a built-in that Nyash code needs.
void ny_protect_builtins(const ProgramBuilder *program);

// emit.c

#define OPERANDS(...)                                                                              \
    ((MirOperands){(MirOperand[]){__VA_ARGS__}, COUNT_OF(((MirOperand[]){__VA_ARGS__})), 0})

static inline MirOperand value_in(MirRegister reg) {
    return reg == NOWHERE ? mir_null() : mir_register(reg);
}

FunctionBuilder ny_begin_function(ProgramBuilder *program, MirFunction *function, Box *box);
// Returns null if the end can be reached.
void ny_end_function(FunctionBuilder *builder, Location at);

// Adds an empty function, which is named after the one being made.
MirFunction *ny_add_helper(const FunctionBuilder *builder, const char *kind, Location at);

MirRegister ny_new_register(FunctionBuilder *builder);
// A register for a value that is made in steps: `into` itself, unless that is a variable.
MirRegister ny_scratch_register(FunctionBuilder *builder, MirRegister into);
// A register for a value that several branches give.
MirRegister ny_merge_register(FunctionBuilder *builder, MirRegister into);
bool ny_is_variable(const FunctionBuilder *builder, MirOperand operand);

MirBlock *ny_new_block(FunctionBuilder *builder, const char *hint);
void ny_mark_reached(FunctionBuilder *builder, const MirBlock *block);
// Goes on in `block`, which the current one does not lead to.
void ny_begin_block(FunctionBuilder *builder, MirBlock *block);
// Goes on in `block`, which the current one runs into.
void ny_enter_block(FunctionBuilder *builder, MirBlock *block, Location at);
// Goes on where earlier jumps to `block` arrive, which takes no block if there were none.
void ny_join_at(FunctionBuilder *builder, MirBlock *block, Location at);
// Goes on with errors going to `handler`.
void ny_protect(FunctionBuilder *builder, MirBlock *handler, Location at);
// Goes on in a handler, and gives the error.
MirOperand ny_begin_handler(FunctionBuilder *builder, MirBlock *handler);

// Where the code so far ends, for a jump that the source does not spell.
Location ny_end_of(const FunctionBuilder *builder, const Node *node);

MirOperand ny_emit(FunctionBuilder *builder, Location at, MirRegister into,
                   MirInstruction instruction);
// Gives the value as it is if no register is asked for.
MirOperand ny_emit_copy(FunctionBuilder *builder, Location at, MirRegister into, MirOperand value);
MirOperand ny_emit_operation(FunctionBuilder *builder, Location at, MirRegister into,
                             Operator operation, MirOperand left, MirOperand right);
MirOperand ny_emit_typeop(FunctionBuilder *builder, Location at, MirRegister into, MirForm form,
                          MirOperand value, MirType type);
MirOperand ny_emit_call(FunctionBuilder *builder, Location at, MirRegister into, MirForm form,
                        const char *name, MirOperands operands);
MirOperand ny_emit_builtin(FunctionBuilder *builder, Location at, MirRegister into,
                           const char *name, MirOperands arguments);
// A call whose errors are raised again from `at`.
MirOperand ny_emit_relocating_call(FunctionBuilder *builder, Location at, MirRegister into,
                                   MirForm form, const char *name, MirOperands operands);
// What `print` shows of the value.
MirOperand ny_emit_text(FunctionBuilder *builder, Location at, MirRegister into, MirOperand value);
// Ends the block. The arguments are an error, or a kind and a message.
void ny_emit_raise(FunctionBuilder *builder, Location at, MirOperands arguments);
void ny_emit_type_error(FunctionBuilder *builder, Location at, const char *message,
                        MirOperand found);
void ny_emit_jump(FunctionBuilder *builder, Location at, MirBlock *target);
void ny_emit_branch(FunctionBuilder *builder, Location at, MirOperand condition, MirBlock *yes,
                    MirBlock *no);
// Goes on if the condition holds.
void ny_emit_require(FunctionBuilder *builder, Location at, MirOperand condition,
                     MirBlock *otherwise);
void ny_emit_require_type(FunctionBuilder *builder, Location at, MirOperand value, MirType type,
                          MirBlock *otherwise);
// Whether the value is one of the boxes, by a function that every such test of them calls. So a
// name that thousands of boxes have does not cost thousands of tests wherever it is used.
MirOperand ny_emit_shared_test(FunctionBuilder *builder, Location at, MirOperand value,
                               Boxes boxes);
// There must be some boxes.
void ny_emit_require_one_of(FunctionBuilder *builder, Location at, MirOperand value, Boxes boxes,
                            MirBlock *otherwise);
void ny_emit_return(FunctionBuilder *builder, Location at, MirOperand value);

Fork ny_new_fork(FunctionBuilder *builder, Location at, MirRegister into);
// Goes on with the side for a value that is one of the boxes. Each side fills the fork's `into`.
Fork ny_begin_fork(FunctionBuilder *builder, Location at, MirOperand value, Boxes boxes,
                   MirRegister into);
void ny_begin_other_side(FunctionBuilder *builder, const Fork *fork);
MirOperand ny_end_fork(FunctionBuilder *builder, const Fork *fork);

// scope.c

Scope ny_open_scope(FunctionBuilder *builder);
void ny_close_scope(FunctionBuilder *builder, Scope scope, Location at);
// Finds the variables beneath `node` that need to be kept alive.
void ny_note_box_holders(FunctionBuilder *builder, const Node *node);
// The register may already hold the variable's first value.
void ny_declare_local(FunctionBuilder *builder, const Variable *variable, MirRegister reg);
// Likewise, where the register of a shared variable already holds its cell.
void ny_adopt_local(FunctionBuilder *builder, const Variable *variable, MirRegister reg);
MirRegister ny_add_parameter(FunctionBuilder *builder, const char *name);
MirRegister ny_variable_register(FunctionBuilder *builder, const char *name);
// In a lambda, captures the variable if it is an outer one. Gives NULL if it is not declared yet.
const Local *ny_find_local(FunctionBuilder *builder, const Variable *variable);
MirOperand ny_read_local(FunctionBuilder *builder, Location at, const Local *local,
                         MirRegister into);
void ny_write_local(FunctionBuilder *builder, Location at, const Local *local, MirOperand value);
void ny_emit_keep(FunctionBuilder *builder, Location at, const Local *local);
// The handler runs on every way out of the current scope.
void ny_defer_handler(FunctionBuilder *builder, const Node *handler);
// Does the duties on the way.
void ny_leave(FunctionBuilder *builder, Location at, Exit exit, MirOperand result);
// Fails unless `node`, which is a jump of some kind, may be made here.
void ny_check_exit(const FunctionBuilder *builder, const Node *node, Exit exit);

// expression.c

// Gives `into`, or with ANYWHERE any operand, which may be a variable's own register.
MirOperand ny_lower_into(FunctionBuilder *builder, const Node *node, MirRegister into);
MirOperand ny_lower_value(FunctionBuilder *builder, const Node *node);
// A value that running `later` does not disturb.
MirOperand ny_lower_before(FunctionBuilder *builder, const Node *node, const Node *later);
// Adds the values of the nodes, in order, to `operands`.
void ny_lower_operands(FunctionBuilder *builder, MirOperands *operands, Nodes nodes);
void ny_lower_condition(FunctionBuilder *builder, const Node *node, MirBlock *yes, MirBlock *no);
// Goes on if the condition holds.
void ny_lower_require(FunctionBuilder *builder, const Node *node, MirBlock *otherwise);
MirOperand ny_lower_me(FunctionBuilder *builder, Location at);
// The operation of a binary node or of an update.
MirOperand ny_apply_operator(FunctionBuilder *builder, const Node *node, MirRegister into,
                             MirOperand left, MirOperand right);

// assert.c

void ny_lower_assert(FunctionBuilder *builder, Location at, Nodes arguments);

// claims.c. These do nothing without an annotation, or unless the checker has asked for them.

// Gives whether it has made a claim.
bool ny_claim_register(FunctionBuilder *builder, const Variable *variable, MirRegister reg);
// Likewise, where the register has just been given a value.
void ny_claim_value(FunctionBuilder *builder, Location at, const Variable *variable,
                    MirRegister reg);
void ny_claim_result(FunctionBuilder *builder, const char *type, Location at);
void ny_claim_fields(Nyash *nyash, const Box *box);

// recover.c

typedef MirOperand (*LoweringRule)(FunctionBuilder *builder, const Node *node, MirRegister into);

// Applies the rule. For a node that is broken or has an error, it gives an unknown value instead.
MirOperand ny_try_rule(FunctionBuilder *builder, LoweringRule rule, const Node *node,
                       MirRegister into);

// probe.c

// `subject` is a Node or a Variable. Does nothing unless an editor has asked for probes.
void ny_probe(FunctionBuilder *builder, Location at, const void *subject, MirOperand value);

// template.c

MirOperand ny_lower_template(FunctionBuilder *builder, const Node *node, MirRegister into);
MirOperand ny_lower_format(FunctionBuilder *builder, const Node *node, MirRegister into);

// globals.c

// `box` is that of a global or a top-level constant.
MirOperand ny_read_global(FunctionBuilder *builder, Location at, const Box *box, MirRegister into);
// Gives false if the node names no such thing.
bool ny_write_global(FunctionBuilder *builder, const Node *name, const Node *source,
                     MirOperand *result);
// The static box that holds the `static` fields of `owner`.
MirOperand ny_lower_statics(FunctionBuilder *builder, Box *owner);

// support.c

// Calls a method of a static box in a module that ny_read_support() has read.
MirOperand ny_call_support(FunctionBuilder *builder, Location at, MirRegister into, const char *box,
                           const char *method, MirOperands arguments);
// Calls the method for the receivers that it is meant for, and goes on with the fork's other side.
Fork ny_fork_to_library(FunctionBuilder *builder, Location at, const LibraryMethod *method,
                        MirOperands operands, MirRegister into);
// A call of has_method() or call_method() that also knows the methods that std/ gives to values.
MirOperand ny_emit_method_reflection(FunctionBuilder *builder, Location at, MirRegister into,
                                     const char *name, MirOperands operands);
// The questions about a value that only std/equality.hako can ask. Gives false for other names.
bool ny_lower_support_test(FunctionBuilder *builder, const char *name, Location at, Nodes arguments,
                           MirOperand *result);

// statement.c

MirOperand ny_lower_statement(FunctionBuilder *builder, const Node *node, MirRegister into);
MirOperand ny_lower_if(FunctionBuilder *builder, const Node *node, MirRegister into);

// loop.c

void ny_lower_loop(FunctionBuilder *builder, const Node *node);

// member.c

// The box that a receiver is known to be exactly, or NULL.
Box *ny_known_box(FunctionBuilder *builder, const Node *receiver, const char *member);
MirOperand ny_lower_receiver(FunctionBuilder *builder, const Node *receiver, const char *member);
// What a function's name is worth without parentheses: a closure, or the value of a constant.
MirOperand ny_function_value(FunctionBuilder *builder, Location at, const Function *function,
                             MirRegister into);
MirOperand ny_lower_field(FunctionBuilder *builder, const Node *node, MirRegister into);
MirOperand ny_read_field(FunctionBuilder *builder, const Node *field, MirOperand receiver,
                         MirRegister into);
// For a receiver of which nothing is known.
MirOperand ny_read_any_field(FunctionBuilder *builder, Location at, const char *name,
                             MirOperand receiver, MirRegister into);
// A `boxcall` whose error, if the name looks misspelt, says what may have been meant.
MirOperand ny_emit_member(FunctionBuilder *builder, Location at, MirRegister into, MirForm form,
                          const char *name, MirOperands operands);
MirOperand ny_lower_assignment(FunctionBuilder *builder, const Node *node, MirRegister into);

// method_closure.c

// Gives false if the field names no method. `known` is the receiver's box, or NULL if that varies.
bool ny_lower_method_closure(FunctionBuilder *builder, const Box *known, const Node *node,
                             MirRegister into, MirOperand *result);

// call.c

MirOperand ny_lower_call(FunctionBuilder *builder, const Node *node, MirRegister into);
MirOperand ny_lower_method(FunctionBuilder *builder, const Node *node, MirRegister into);
// What to call for `Box.method`, on a box that is not static. The method must do without `me`.
const Function *ny_method_without_instance(FunctionBuilder *builder, const Box *box,
                                           const Function *method, Location at);
// A method call on a receiver that has been evaluated.
MirOperand ny_send(FunctionBuilder *builder, const Node *node, MirOperand receiver,
                   MirRegister into);
MirOperand ny_lower_from(FunctionBuilder *builder, const Node *node, MirRegister into);
MirOperand ny_lower_new(FunctionBuilder *builder, const Node *node, MirRegister into);
MirOperand ny_lower_record(FunctionBuilder *builder, const Node *node, MirRegister into);
void ny_check_count(FunctionBuilder *builder, Location at, const char *callee, size_t expected,
                    size_t given);

// builtin.c. These give false if the name is not one of theirs.

bool ny_lower_builtin_call(FunctionBuilder *builder, const char *name, Location at, Nodes arguments,
                           MirRegister into, MirOperand *result);
bool ny_lower_builtin_new(FunctionBuilder *builder, const Node *node, MirRegister into,
                          MirOperand *result);
// A built-in function's name without parentheses, which is a closure.
bool ny_lower_builtin_value(FunctionBuilder *builder, const Node *name, MirRegister into,
                            MirOperand *result);
// `x.is("T")` and `x.as("T")`.
bool ny_lower_type_method(FunctionBuilder *builder, const Node *node, MirOperand receiver,
                          MirRegister into, MirOperand *result);
void ny_suggest_builtins(Suggestion *suggestion);

// match.c

MirOperand ny_lower_match(FunctionBuilder *builder, const Node *node, MirRegister into);
void ny_lower_unpack(FunctionBuilder *builder, const Node *node);

// function.c

void ny_lower_function(ProgramBuilder *program, Function *function);
// Adds the births that only run field initialisers, and then perhaps another birth.
void ny_lower_wrapping_births(ProgramBuilder *program, Box *box);
void ny_declare_receiver(FunctionBuilder *builder);
// The parameters' registers are the function's from `first` on. Ends the function.
void ny_lower_body(FunctionBuilder *builder, const Parameters *parameters, size_t first,
                   const Node *body);

// defaults.c

// Adds the first `given` parameters to the function, and computes the others.
void ny_complete_parameters(FunctionBuilder *builder, const Parameters *parameters, size_t given);
// Gives the parameters after `operands`, as a function that takes cells wants them.
MirOperands ny_pass_parameters(FunctionBuilder *builder, const Parameters *parameters,
                               MirOperands operands);
// Whether a lambda in a default may share a parameter with the body.
bool ny_shares_with_defaults(const Function *function);
// Ends such a function, whose parameters have their registers.
void ny_lower_sharing_function(FunctionBuilder *builder, const Function *function);
void ny_lower_shortened(ProgramBuilder *program, Function *function);
// A shortened method goes on to an override of the full one. This gives one that does not, for a
// call that names the box.
const Function *ny_exact_method(FunctionBuilder *builder, const Function *method);

// lambda.c

MirOperand ny_lower_lambda(FunctionBuilder *builder, const Node *node, MirRegister into);

// entry.c

void ny_lower_entry(ProgramBuilder *program);
