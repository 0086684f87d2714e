// What the declaration of a C function may say, for every front end and engine. The type of a
// callback is a MirFunction too, of which only the parameters and the result count.
#pragma once

#include "mir/program.h"

// A box that has this method can stand for a pointer. The method gives the address.
#define MIR_ADDRESS_METHOD "cAddress"
// Likewise for a pointer to a function. This method takes the text of the pointer's type.
#define MIR_FUNCTION_METHOD "cFunction"

// Gives MIR_TYPE_ANY for a word that is no C type.
MirTypeKind mir_c_type_named(Text word);
_Noreturn void mir_fail_c_type(Session *session, Location location, const char *found);
// Fails if a type stands where C cannot have it, or the symbol is one that no extern may name.
void mir_check_extern(Session *session, const MirFunction *function);

// Whether a program may hold both declarations, as one: externs or constants that say the same.
bool mir_repeats(const MirFunction *earlier, const MirFunction *later);

// The name that the linker knows an extern by.
static inline const char *mir_symbol_of(const MirFunction *function) {
    return function->symbol ? function->symbol : function->name;
}

static inline MirOperand mir_constant_value(const MirFunction *constant) {
    return mir_terminator(constant->blocks.items[0])->operands.items[0];
}

// The type of a call's argument. An extra one, after `...`, has MIR_TYPE_ANY.
const MirType *mir_c_argument_type(const MirFunction *function, size_t position);
// Whether a box can stand for such an argument.
bool mir_is_c_pointer(const MirType *type);
// What a TypeError says that such an argument should have been.
const char *mir_c_expected(const MirType *type);

// "(ptr, ...): i32"
const char *mir_c_signature_text(Arena *arena, const MirFunction *function);
// "i32" or "func(ptr): i32"
const char *mir_c_type_text(Arena *arena, const MirType *type);
