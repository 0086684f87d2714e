// The types by which a debugger shows variables. A tagged value is a DWARF variant, so that only
// the member that its tag selects is shown, and a string is an array whose place and length the
// debugger computes. LLVM's C interface can build neither, so they are written as IR and parsed.
#include "llvm/unit.h"

#include "runtime/contract/layout.h"

#include <llvm-c/IRReader.h>
#include <string.h>

#define PLACE "DW_OP_push_object_address, "
#define WORD PLACE "DW_OP_deref, "
#define IS_SHORT WORD "DW_OP_constu, 1, DW_OP_and, "

// DWARF's branches are not allowed in IR, so these choose by arithmetic.
#define LONG_AT(offset) WORD "DW_OP_plus_uconst, " #offset ", "
#define IF_SHORT(then, otherwise)                                                                  \
    then otherwise "DW_OP_minus, " IS_SHORT "DW_OP_mul, " otherwise "DW_OP_plus, "
#define SHIFT_IF_SHORT(shift, count) IS_SHORT "DW_OP_constu, " #count ", DW_OP_mul, " shift

// gdb counts the array in the size of the variable, and refuses to read a large one.
#define AT_MOST_256                                                                                \
    "DW_OP_constu, 256, DW_OP_minus, DW_OP_dup, DW_OP_lit0, DW_OP_lt, DW_OP_mul, "                 \
    "DW_OP_plus_uconst, 256"

#define LONG_BYTES IF_SHORT(PLACE, LONG_AT(16)) "DW_OP_deref, "
#define STRING_BYTES IF_SHORT(PLACE "DW_OP_plus_uconst, 1, ", LONG_BYTES) "DW_OP_plus_uconst, 0"
#define STRING_LENGTH                                                                              \
    IF_SHORT(PLACE, LONG_AT(8))                                                                    \
    "DW_OP_deref, " SHIFT_IF_SHORT("DW_OP_shl, ", 56) SHIFT_IF_SHORT("DW_OP_shr, ", 57) AT_MOST_256

_Static_assert(STRING_LENGTH_OFFSET == 8 && STRING_BYTES_OFFSET == 16, "the expressions above");
_Static_assert(TAG_STRING == 4 && TAG_BOX == 5 && VALUE_PAYLOAD_OFFSET == 8, "the types below");

#define BASIC(name, size, encoding)                                                                \
    "!DIBasicType(name: \"" name "\", size: " #size ", encoding: DW_ATE_" #encoding ")\n"
#define MEMBER(name, type, rest)                                                                   \
    "!DIDerivedType(tag: DW_TAG_member, name: \"" name "\", baseType: " type ", " rest ")"
#define VARIANT(name, type, tag) MEMBER(name, type, "size: 64, offset: 64, extraData: i64 " #tag)
#define TAG(name, value) "!DIEnumerator(name: \"" name "\", value: " #value ")"

// clang-format off
static const char types_text[] =
    "!displays = !{!0, !1, !2, !3}\n"
    "!0 = " BASIC("bool", 64, boolean)
    "!1 = " BASIC("int", 64, signed)
    "!2 = " BASIC("float", 64, float)
    "!3 = !DICompositeType(tag: DW_TAG_structure_type, name: \"value\", size: 128,"
    "  elements: !{!4})\n"
    "!4 = !DICompositeType(tag: DW_TAG_variant_part, size: 128,"
    "  discriminator: " MEMBER("type", "!5", "size: 64") ", elements: !{"
       VARIANT("value", "!0", 1) ", " VARIANT("value", "!1", 2) ", " VARIANT("value", "!2", 3) ", "
       VARIANT("value", "!6", 4) ", " VARIANT("value", "!7", 5) "})\n"
    "!5 = !DICompositeType(tag: DW_TAG_enumeration_type, baseType: !1, size: 64, elements: !{"
       TAG("null", 0) ", " TAG("bool", 1) ", " TAG("int", 2) ", " TAG("float", 3) ", "
       TAG("string", 4) ", " TAG("box", 5) "})\n"
    "!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)\n"
    "!8 = !DICompositeType(tag: DW_TAG_structure_type, name: \"header\", size: 64, elements: !{"
       MEMBER("references", "!9", "size: 32") ", "
       MEMBER("class_id", "!10", "size: 16, offset: 32") "})\n"
    "!9 = " BASIC("u32", 32, unsigned)
    "!10 = " BASIC("u16", 16, unsigned)
    "!11 = " BASIC("char", 8, signed_char);

static const char string_text[] =
    "!6 = !DICompositeType(tag: DW_TAG_array_type, baseType: !11,"
    "  dataLocation: !DIExpression(" STRING_BYTES "),"
    "  elements: !{!DISubrange(count: !DIExpression(" STRING_LENGTH "))})\n";
// clang-format on

// On a big-endian target a short string lies backwards in memory, which no array describes.
static const char payload_text[] = "!6 = " BASIC("payload", 64, unsigned);

static LLVMModuleRef parse(const Unit *unit, const char *text) {
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "debug types");
    bool discarded = LLVMContextShouldDiscardValueNames(unit->context);
    LLVMContextSetDiscardValueNames(unit->context, false);
    LLVMModuleRef module;
    char *message;
#if LLVM_VERSION_MAJOR < 22
    bool failed = LLVMParseIRInContext(unit->context, buffer, &module, &message);
#else
    bool failed = LLVMParseIRInContext2(unit->context, buffer, &module, &message);
    LLVMDisposeMemoryBuffer(buffer);
#endif
    if (failed)
        fail_internally("%s", message);
    LLVMContextSetDiscardValueNames(unit->context, discarded);
    return module;
}

void debug_make_types(Unit *unit, LLVMMetadataRef *types) {
    const char *string = unit->options->target.is_big_endian ? payload_text : string_text;
    LLVMModuleRef module =
        parse(unit, string_format(unit->session->arena, "%s%s", types_text, string));
    LLVMValueRef displays[LIR_DISPLAY_TAGGED];
    LLVMGetNamedMetadataOperands(module, "displays", displays);
    for (size_t i = 0; i < COUNT_OF(displays); i++)
        types[LIR_DISPLAY_BOOL + i] = LLVMValueAsMetadata(displays[i]);
    LLVMDisposeModule(module); // The metadata belongs to the context.
}
