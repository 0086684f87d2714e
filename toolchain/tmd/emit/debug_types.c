// The types by which a debugger shows variables. A tagged value is a DWARF variant, so that only
// the member that its tag selects is shown, and a string is an array whose place and length the
// debugger computes.
#include "runtime/contract/layout.h"
#include "tmd/emit/debug.h"

_Static_assert(STRING_LENGTH_OFFSET == 8 && STRING_BYTES_OFFSET == 16, "the expressions below");
_Static_assert(TAG_STRING == 4 && TAG_BOX == 5 && VALUE_PAYLOAD_OFFSET == 8, "the types below");

// Each kind of entry is its number, tag, whether it has children, then attributes with their forms.
const char debug_type_abbreviations[] =
    // A base type: name, size, encoding.
    "\t.byte 4,0x24,0, 3,8, 0xb,0xb, 0x3e,0xb, 0,0\n"
    // A structure: name, size. A member: name, type, offset.
    "\t.byte 5,0x13,1, 3,8, 0xb,0xb, 0,0\n"
    "\t.byte 6,0xd,0, 3,8, 0x49,0x13, 0x38,0xb, 0,0\n"
    // A structure's variants: the member that selects one. A variant: that member's value.
    "\t.byte 7,0x33,1, 0x15,0x13, 0,0\n"
    "\t.byte 8,0x19,1, 0x16,0xb, 0,0\n"
    // An enumeration: size. An enumerator: name, value.
    "\t.byte 9,0x04,1, 0xb,0xb, 0,0\n"
    "\t.byte 10,0x28,0, 3,8, 0x1c,0xb, 0,0\n"
    // A pointer: type, size.
    "\t.byte 11,0x0f,0, 0x49,0x13, 0xb,0xb, 0,0\n"
    // An array: type, place of the elements. Its range: count.
    "\t.byte 12,0x01,1, 0x49,0x13, 0x50,0x18, 0,0\n"
    "\t.byte 13,0x21,0, 0x37,0x18, 0,0\n";

#define END "\t.byte 0\n"
#define REFERENCE(label) "\t.4byte ." #label "-.Lunit\n"
#define NAME(name) "\t.asciz \"" name "\"\n"
#define BASE(label, name, size, encoding)                                                          \
    "." #label ":\t.byte 4\n" NAME(name) "\t.byte " #size "," #encoding "\n"
#define STRUCTURE(label, name, size) "." #label ":\t.byte 5\n" NAME(name) "\t.byte " #size "\n"
#define MEMBER(name, type, offset) "\t.byte 6\n" NAME(name) REFERENCE(type) "\t.byte " #offset "\n"
#define VARIANT(tag, type) "\t.byte 8," #tag "\n" MEMBER("value", type, 8) END
#define ENUMERATOR(name, value) "\t.byte 10\n" NAME(name) "\t.byte " #value "\n"

// DWARF's operations on the payload of a string, which is short if it is odd.
#define PLACE "\t.byte 0x97\n"
#define LOAD "\t.byte 0x06\n"
#define PLUS(number) "\t.byte 0x23," #number "\n"
#define SHORT_LENGTH PLACE "\t.byte 0x94,1, 0x31,0x25\n" // The first byte, halved.
// gdb counts the array in the size of the variable, and refuses to read a large one.
#define AT_MOST_256 "\t.byte 0x10,0x80,2, 0x1c, 0x12, 0x30, 0x2d, 0x1e, 0x23,0x80,2\n"
#define IS_SHORT PLACE LOAD "\t.byte 0x31,0x1a\n"
#define SKIP_IF_TRUE(label) "\t.byte 0x28; .2byte " #label "-.-2\n"
#define SKIP(label) "\t.byte 0x2f; .2byte " #label "-.-2\n"
// An expression begins with its length.
#define EXPRESSION(if_short, if_long)                                                              \
    "\t.byte 3f-1f\n1:" IS_SHORT SKIP_IF_TRUE(2f) if_long SKIP(3f) "2:" if_short "3:\n"

// clang-format off
static const char types[] =
    BASE(Ltype1, "bool", 8, 2)
    BASE(Ltype2, "int", 8, 5)
    BASE(Ltype3, "float", 8, 4)
    STRUCTURE(Ltype4, "value", 16)
        "\t.byte 7\n" REFERENCE(Ltag_member)
            ".Ltag_member:" MEMBER("type", Ltag, 0)
            VARIANT(1, Ltype1) VARIANT(2, Ltype2) VARIANT(3, Ltype3)
            VARIANT(4, Lstring) VARIANT(5, Lbox)
        END
    END
    ".Ltag:\t.byte 9,8\n"
        ENUMERATOR("null", 0) ENUMERATOR("bool", 1) ENUMERATOR("int", 2)
        ENUMERATOR("float", 3) ENUMERATOR("string", 4) ENUMERATOR("box", 5)
    END
    ".Lbox:\t.byte 11\n" REFERENCE(Lheader) "\t.byte 8\n"
    STRUCTURE(Lheader, "header", 8)
        MEMBER("references", Lu32, 0) MEMBER("class_id", Lu16, 4)
    END
    BASE(Lu32, "u32", 4, 7)
    BASE(Lu16, "u16", 2, 7);

static const char string_type[] =
    BASE(Lchar, "char", 1, 6)
    ".Lstring:\t.byte 12\n" REFERENCE(Lchar) EXPRESSION(PLACE PLUS(1), PLACE LOAD PLUS(16) LOAD)
        "\t.byte 13\n" EXPRESSION(SHORT_LENGTH, PLACE LOAD PLUS(8) LOAD AT_MOST_256)
    END;
// clang-format on

// On a big-endian target a short string lies backwards in memory, which no array describes.
static const char payload_type[] = BASE(Lstring, "payload", 8, 7);

void debug_write_types(AssemblyWriter *writer, bool is_big_endian) {
    write_text(writer, types);
    write_text(writer, is_big_endian ? payload_type : string_type);
}
