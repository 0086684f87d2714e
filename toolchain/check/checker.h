// What the parts of the checker share. A *fault* is an operation that fails for every value that it
// meets in one clone. It becomes a warning if it is a fault in every clone that reaches it.
#pragma once

#include "check/declarations.h"
#include "infer/typed.h"
#include "nyash/lint/lint.h"
#include "nyash/lower/claims.h"
#include "support/warning.h"

typedef enum FaultKind {
    FAULT_NONE,
    FAULT_DOUBTFUL,  // It fails, but perhaps only in code that a test of values keeps from running.
    FAULT_MEMBER,    // No such field, or no method of that name and number of arguments.
    FAULT_CALLEE,    // No closure, or none that takes so many arguments.
    FAULT_OPERANDS,  // Of an operator or a cast.
    FAULT_CONDITION, // Null or a box.
    FAULT_TYPE,      // A value that is not `expected`.
    FAULT_ARGUMENT,  // Likewise, for a parameter of `callee`.
    FAULT_REFUSAL,   // A value that Nyash tests for itself, as it does for a format.
    FAULT_RAISE,     // The library raises a TypeError of its own.
    FAULT_CALL,      // Every way through the callee meets a fault.
    // A run goes on after these.
    FAULT_CLAIM,    // A value contradicts an annotation that nothing enforces.
    FAULT_KEY,      // `map.name` reads a key that is never stored.
    FAULT_MIXTURE,  // A number meets a string, and one of them is a literal.
    FAULT_IDENTITY, // `==` between two values that have just been made.
} FaultKind;

// A node in one clone.
typedef struct Place {
    const Clone *clone;
    const SsaNode *node;
} Place;

typedef VECTOR(Place) Places;

typedef struct Fault {
    FaultKind kind;
    Place place;
    size_t first;     // The operands that are to blame: this one,
    bool blames_next; // and perhaps the next.
    const char *expected;
    const char *callee;
    size_t argument;           // Counted from 1, without the receiver.
    Location declared;         // Of the annotation, if there is one.
    const struct Fault *cause; // In the callee.
} Fault;

// What all the methods of one name have in common.
typedef struct Methods {
    uint64_t arities; // A bit for each number of arguments.
    Kinds receivers;
    Kinds results;
} Methods;

typedef struct Checker {
    Session *session;
    Arena *arena; // For all but the warnings.
    Nyash *nyash;
    const MirProgram *program;
    const TypedProgram *typed;
    size_t written_count; // The functions from here on were made up by mir_prepare().
    bool is_whole;        // It has a `main` and no errors, so no code is missing from it.
    bool is_cautious;     // No run reaches the code, so its types may lack values.

    // survey.c
    bool has_open_boxes; // A plugin's box may answer to methods that no source declares.
    bool sets_any_field;
    Table probed;  // The set of the names that has_method() and its like ask about.
    Table stored;  // The set of the fields and constant keys that are given more than null.
    Table fields;  // The set of the names of all boxes' fields.
    Table methods; // From a name to its Methods.
    Declarations declarations;
    MemberList members; // Of all values.

    // Filled when they are first needed.
    Places *callers; // By clone.
    Table makers;    // See shelter.c.
    Table handlers;
} Checker;

// survey.c

// Precedes mir_prepare(), which hides reflection.
void survey_program(Checker *checker);
// Whether any value at all has such a method.
bool is_method_known(const Checker *checker, const char *name, size_t argument_count);
// Its kinds are KIND_ANY unless all methods of the name are known to be built in.
Methods methods_named(const Checker *checker, const char *name);
// Its author is not the user: it is part of std/, or made up by the compiler.
bool is_library_code(const Checker *checker, const MirFunction *function);
Places callers_of(Checker *checker, const Clone *clone);
bool is_lambda(const MirFunction *function);
bool is_same_place(Location left, Location right);
bool has_warning(const Checker *checker, const char *name, Location line);
// Where the author wrote it.
Location location_of(const MirInstruction *instruction);

// evidence.c

// The kinds that an operand can have, by how it is made and what has been done to it; or KIND_ANY.
Kinds evident_kinds(const Checker *checker, Place place, size_t position);

// operands.c

// Whether it holds values of which the compiler knows nothing.
bool is_opaque(const Type *type);
// The type of an operand, without what is unknown only because this very node has failed. That
// of an operator is narrowed to its evident kinds.
const Type *type_at(const Checker *checker, Place place, size_t position);
// The kinds of a literal, with no difference between ints and floats.
Kinds family_of(const MirOperand *literal);

// faults.c

Fault find_fault(Checker *checker, Place place);
// The operand of a call that one of its target's parameters receives, or -1 for a bound one.
ptrdiff_t operand_for(const SsaNode *call, const CallTarget *target, size_t parameter);

// claims.c

Fault find_contradiction(const Checker *checker, Place place);
// Whether the operand is a parameter whose value contradicts its annotation.
bool is_contradicted_parameter(const Checker *checker, Place place, size_t position);

// mixtures.c

Fault find_mixture(const Checker *checker, Place place);

// identity.c

Fault find_vain_identity(const Checker *checker, Place place);

// namesakes.c

void warn_of_unread_namesakes(const Checker *checker, SharedNames names);

// members.c

MemberList all_members(const Checker *checker);
// What the values of the type have. For an opaque type, that is all that any value has.
MemberList members_of_type(const Checker *checker, const Type *type);
// The nearest name among the fields, or among the methods.
Suggestion suggest_member(MemberList members, const char *name, bool is_field);

// doubts.c

// Whether the fault is a mistake, rather than a gap in what inference can tell.
bool is_certain(Checker *checker, const Fault *fault);

// shelter.c

// Whether the operation is written under a `catch` that takes a TypeError.
bool is_sheltered(Checker *checker, const MirFunction *function, const MirInstruction *instruction);

// verdicts.c

// For each node of each function, whether it has been judged already.
typedef struct Verdicts {
    uint8_t **by_function;
} Verdicts;

// Warns of the faults in the code that has types by now, and that had none at the last call.
void judge_faults(Checker *checker, Verdicts *verdicts);

// nulls.c

void warn_of_possible_nulls(Checker *checker);

// results.c

void warn_of_dropped_results(Checker *checker);

// report.c

// `clones` are those of the function in which the operation fails.
void report_fault(Checker *checker, const Fault *fault, Clones clones);
// As in "int or string". Null is named only if there is nothing else.
const char *describe_type(Arena *arena, const Type *type);

// origins.c

// Adds notes that say where an operand's values of that type come from.
void note_origin(Checker *checker, Diagnostic *warning, Place place, size_t position,
                 const Type *type);
