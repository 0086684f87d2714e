// The numbers that compiled code and the runtime agree on. They are the same on every target: the
// compiler reads them from here, and each build of the runtime asserts them of its own structures.
//
// Whatever compiled code knows of the runtime belongs in this folder. The build hashes it into
// MIR14_RUNTIME_VERSION, which objects carry, and a runtime refuses those with another.
#pragma once

typedef enum Tag {
    TAG_NULL,   // The payload is 0.
    TAG_BOOL,   // 0 or 1.
    TAG_INT,    // Two's complement.
    TAG_FLOAT,  // The bits of a double.
    TAG_STRING, // A short string, or the address of a String.
    TAG_BOX,    // The address of any other Object.
} Tag;

// How an array's elements or a field are stored. It is fixed when the holder is made.
typedef enum Storage {
    STORAGE_TAGGED, // A payload, with its tag in a separate byte.
    STORAGE_BOOL,   // These three store no tag: the Storage is the Tag.
    STORAGE_INT,
    STORAGE_FLOAT,
    STORAGE_REFERENCE, // Null, a string or a box. The tag follows from the payload.
} Storage;

typedef enum ClassId {
    CLASS_FREE,               // A cell on a free list.
    CLASS_FIBER = CLASS_FREE, // With OBJECT_IS_PLUGIN. Every other id is taken, or a program's.
    CLASS_STRING,
    CLASS_ARRAY,
    CLASS_MAP,
    CLASS_WEAK,
    CLASS_ERROR,
    CLASS_FOREIGN, // Any box of a plugin that was loaded by path.
    CLASS_FIRST_OF_PROGRAM,
    CLASS_LIMIT = 1 << 16,
} ClassId;

// A string of up to seven bytes is always `1 | length << 1 | byte[i] << 8 * (i + 1)`, never an
// object. So it equals another string only if their payloads are equal.
enum {
    SHORT_STRING_LIMIT = 7
};

enum {
    VALUE_SIZE = 16,
    VALUE_PAYLOAD_OFFSET = 8,

    OBJECT_COUNT_OFFSET = 0,
    OBJECT_CLASS_OFFSET = 4,
    OBJECT_FLAGS_OFFSET = 6,
    OBJECT_HEADER_SIZE = 8,

    // Cell sizes are multiples of 8. A free cell holds the next one after its header.
    SMALLEST_CELL = 16,
    LARGEST_CELL = 512,
    CELL_NEXT_OFFSET = 8,

    STRING_LENGTH_OFFSET = 8,
    STRING_BYTES_OFFSET = 16, // A pointer to them.

    ARRAY_LENGTH_OFFSET = 8,
    ARRAY_CAPACITY_OFFSET = 16,
    ARRAY_PAYLOADS_OFFSET = 24,
    ARRAY_TAGS_OFFSET = 32,
    ARRAY_SHRINK_LENGTH_OFFSET = 76, // 32 bits. A pop at this length calls mir14_array_shrink().

    MAP_ENTRY_VALUE_OFFSET = 8,
    MAP_ENTRY_VALUE_TAG_OFFSET = 21,

    PLUGIN_BOX_STATE_OFFSET = 8,
    PLUGIN_CALL_SIZE = 88,   // It starts with the C function's result.
    PLUGIN_STRING_SIZE = 24, // It starts with a mir14_string, which is two words.

    C_CALL_STACK_OFFSET = 0,
    C_CALL_FAILURE_OFFSET = 8,
    C_CALL_SIZE = 16,

    HELD_VALUES_OUTER_OFFSET = 0,
    HELD_VALUES_VALUES_OFFSET = 8,
    HELD_VALUES_COUNT_OFFSET = 16,
    HELD_VALUES_SIZE = 24,

    RUNTIME_ERROR_OFFSET = 0,
    RUNTIME_STACK_LIMIT_OFFSET = 8,
    RUNTIME_PLUGIN_FUNCTIONS_OFFSET = 16,
    RUNTIME_FREE_CELLS_OFFSET = 24, // The list for `size` bytes is `size` bytes further on.
    RUNTIME_C_CALL_OFFSET = RUNTIME_FREE_CELLS_OFFSET + LARGEST_CELL + 8,
    RUNTIME_HELD_VALUES_OFFSET = RUNTIME_C_CALL_OFFSET + 8,
    RUNTIME_GLOBALS_OFFSET = 2560, // The program's literals, a word each, then its static boxes.
};

// Calling C.
enum {
    CALLBACK_PARAMETER_LIMIT = 30,
    EXTRA_REGISTER_LIMIT = 8, // No target has more registers of a class for variadic arguments.
    LOWEST_ADDRESS = 4096,    // Anything lower is a null pointer, or a field of one.
};
