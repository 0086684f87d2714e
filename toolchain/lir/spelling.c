#include "lir/spelling.h"

#include <ctype.h>

const char *const lir_opcode_names[] = {
#define OPCODE(name, spelling) spelling,
#include "lir/opcodes.def"
#undef OPCODE
    NULL,
};

const char *const lir_type_names[] = {
    "bool", "i64", "f64", "ptr", "i8", "i16", "i32", "u8", "u16", "u32", "f32", NULL,
};
const char *const lir_likelihood_names[] = {"either", "likely", "unlikely", NULL};
const char *const lir_display_names[] = {"none", "bool", "int", "float", "tagged", NULL};
const char *const lir_linkage_names[] = {"internal", "export", "import", "optional", NULL};
const char *const lir_kind_names[] = {"func", "constant", "variable", NULL};
const char *const lir_attribute_names[] = {
    "noreturn", "cold", "readonly", "inline", "noinline", "once", NULL,
};

bool lir_is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '.';
}
