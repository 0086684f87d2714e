// The syntax tree, which both source text and Program JSON are read into. Members marked
// "resolved" are filled in by nyash/resolve, and those marked "lowered" by nyash/lower.
#pragma once

#include "mir/program.h"
#include "support/warning.h"

enum {
    NYASH_HEIGHT_LIMIT = 4000 // Of a tree. A chain such as `a + b + c` is as high as it is long.
};

// Each kind lists its children. Statements are expressions too, mostly worth null.
typedef enum NodeKind {
    NODE_LITERAL, // `literal`
    NODE_NAME,    // `name`
    NODE_ME,
    NODE_ARRAY,       // elements
    NODE_MAP,         // keys and values in turn
    NODE_TEMPLATE,    // the parts whose texts it joins
    NODE_FORMAT,      // `format`; value, width, decimals, of which the last two may be null
    NODE_UNARY,       // `operation`; operand
    NODE_BINARY,      // `operation`; left, right
    NODE_COMPARE,     // `operation`; left, right
    NODE_AND,         // left, right
    NODE_OR,          // left, right
    NODE_COALESCE,    // left, right
    NODE_RANGE,       // start, end
    NODE_FIELD,       // `name`; receiver
    NODE_METHOD,      // `name`; receiver, arguments
    NODE_UNLESS_NULL, // a field or method, for `?.`
    NODE_INDEX,       // receiver, index
    NODE_CALL,        // callee, arguments
    NODE_BUILTIN,     // `name` of one of MIR's functions; arguments
    NODE_NEW,         // `name`; arguments
    NODE_FROM,        // a method whose receiver names a parent
    NODE_RECORD,      // `name` of a variant; its enum, then members
    NODE_MEMBER,      // `name`; the value, or in a pattern the pattern for it
    NODE_LAMBDA,      // parameters as names, each with any default as its child; body
    NODE_PROPAGATE,   // operand, for `?`
    NODE_AWAIT,       // operand
    NODE_BLOCK,       // statements; worth the last
    NODE_BLOCK_VALUE, // a block that may not be jumped out of
    NODE_IF,          // conditions and branches in turn, then perhaps an else
    NODE_MATCH,       // subject, arms
    NODE_ARM,         // pattern, guard, body
    NODE_TRY,         // body, catches
    NODE_CATCH,       // `name` of a type or NULL; pattern for the error, body
    NODE_CLEANUP,     // body, handler
    NODE_FINI,        // handler
    NODE_GROUP,       // statements that belong to the enclosing block
    NODE_LOCAL,       // `name`; value
    NODE_UNPACK,      // value, an arm with only a pattern, whose names outlive it
    NODE_DEFINE,      // `name` of a top-level constant; value
    NODE_NOWAIT,      // `name`; value
    NODE_ASSIGN,      // target, value
    NODE_UPDATE,      // `operation`; a field or index, right operand
    NODE_FILL,        // a field or index, the value that it gets if it is null
    NODE_LOOP,        // condition, body
    NODE_FOR,         // `name`; a range or sequence, perhaps a name for the index or key, body
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_RETURN, // value
    // Patterns, beside literals, and names: of a variant, of a type, or to bind.
    PATTERN_ANY,
    PATTERN_EITHER, // alternatives
    PATTERN_TUPLE,  // `name` of a variant or type; patterns
    PATTERN_RECORD, // `name` of a variant or box; members
    PATTERN_ARRAY,  // patterns, of which the last may be a rest
    PATTERN_REST,   // pattern
    PATTERN_MAP,    // keys and patterns in turn
} NodeKind;

typedef struct Node Node;
typedef struct Box Box;
typedef struct File File;
typedef VECTOR(Node *) Nodes;
typedef VECTOR(Box *) Boxes;
typedef VECTOR(File *) Files;

// A parameter, a local, or a name that a loop, a pattern or a `catch` binds.
typedef struct Variable {
    const char *name;
    const char *type; // Its annotation, or NULL.
    Location location;
    bool is_assigned; // Anywhere but in its declaration.
    bool is_shared;   // A lambda assigns it from outside, so it lives in a cell.
    bool is_constant;
    uint32_t lambda_depth;        // How many lambdas its declaration is in.
    const struct Variable *outer; // The previous one of those in scope where it is declared.
} Variable;

// What follows the colon in `${value:format}`. A character is 0 if it is not given.
typedef struct Format {
    const char *text;
    Text fill;
    char alignment; // One of < ^ >
    bool has_plus;
    bool has_zeros;
    char separator; // One of , _
    char style;     // One of d x X o b f % s
} Format;

struct Node {
    NodeKind kind;
    Operator operation;
    uint32_t height;
    bool assigns;     // Whether running it may change a variable that is not shared.
    bool is_unsigned; // Of a shift: `>>>`.
    bool is_constant; // Of a local.
    bool is_broken;   // It has an error, which is recorded. Children may be missing.
    Location location;
    const char *name;
    const char *type; // The annotation of a local, or of a lambda or its parameter; or NULL.
    MirOperand literal;
    const Format *format;
    Nodes children;
    Variable *variable;    // Resolved: the one that the node declares or names, if any.
    const Variable *scope; // Resolved: for any other name, the innermost variable in scope.
};

typedef struct Parameter {
    const char *name;
    const char *type; // As written, or NULL. Only an export's types mean anything.
    Location location;
    Node *initial;      // Its default, or NULL.
    Variable *variable; // Resolved.
} Parameter;

typedef VECTOR(Parameter) Parameters;

// A function or method. One from a .mir file has no body.
typedef struct Function {
    const char *name;
    Location location;
    Parameters parameters;
    const char *result_type;
    Node *body;
    // A function with defaults has a shortened one for each smaller number of arguments, which
    // computes the missing ones and calls `full`. Its body only lists those defaults.
    struct Function *full;
    bool is_exported;
    bool is_static;   // A method of an ordinary box that was declared `static`.
    bool uses_me;     // Resolved.
    bool is_linked;   // False for a method that a later one replaces.
    File *file;       // Resolved.
    Box *box;         // Resolved.
    MirFunction *mir; // Lowered, unless it comes from MIR.
    // Resolved: the functions of one name with different numbers of parameters form a list.
    struct Function *first_overload; // NULL in the first.
    struct Function *next_overload;
} Function;

typedef VECTOR(Function *) Functions;

typedef enum FieldKind {
    FIELD_STORED,
    FIELD_WEAK,
    FIELD_COMPUTED, // Read by calling the method that ny_getter_name() gives.
} FieldKind;

typedef struct Field {
    const char *name;
    const char *type; // Its annotation, or NULL.
    FieldKind kind;
    Node *initial; // Or NULL.
    Location location;
    bool is_static;      // In an ordinary box: `Box.name` is one value, apart from each instance's.
    bool is_only_static; // Resolved: nothing asks an instance for it, so they go without.
    bool is_constant;    // Of a global, or of a static field.
    bool is_implied;     // Resolved: only an assignment through `me` declares it.
    bool is_set_in_birth; // Resolved: that is in a birth.
    bool has_definition;  // Of a constant: a NODE_DEFINE is among its file's statements.
} Field;

typedef enum BoxKind {
    BOX_ORDINARY,
    BOX_STATIC,
    BOX_INTERFACE,
    BOX_ENUM,
    BOX_GLOBAL, // Its first field is a `global` variable, or a top-level constant.
} BoxKind;

struct Box {
    const char *name;
    Location location;
    BoxKind kind;
    Nodes parent_names;
    VECTOR(Field *) fields;
    Functions methods;
    Table fields_by_name;
    Boxes variants; // Of an enum. They are its children, and among their file's boxes.
    Table variants_by_name;
    Box *enumeration;      // Of a variant.
    const char *variant;   // Its name without the enum's.
    File *file;            // Resolved.
    Table methods_by_name; // Resolved: the last of each name.
    Functions births;      // Resolved: the last for each number of parameters.
    Boxes parents;         // Resolved.
    Boxes lineage;         // Resolved: itself, then its ancestors, depth first, each once.
    bool has_children;     // Resolved.
    MirBox *mir;           // Lowered, unless it comes from MIR. An interface has none.
    MirBox *statics;       // Lowered: the static box that holds its `static` fields, if any.
};

typedef struct Import {
    const char *target; // A path or a dotted name.
    const char *alias;  // Or NULL.
    bool is_optional;   // Written `import`: a missing file matters only if it is used.
    Location location;
    const Function *function;   // The one that it is written in, or NULL.
    File *file;                 // Resolved. NULL if it is missing.
    const struct Import *rival; // Resolved: a later one of this file that implies the same alias.
} Import;

struct File {
    const Source *source;
    VECTOR(Import) imports;
    Boxes boxes;
    Functions functions;
    VECTOR(MirFunction *) externs; // Lowering adds them to the program.
    Nodes statements;
    Table skipped_words;   // The set of those in the text that syntax errors left unread.
    Nodes annotations;     // The names of all their types.
    Table type_parameters; // The set of those that its boxes and enums have.
    bool is_nyash;
    bool is_generated;    // It is Program JSON, which nobody edits.
    bool is_standard;     // Resolved: part of std/.
    bool is_hidden;       // Resolved: read only for what new syntax needs; its names are not seen.
    bool is_given;        // Resolved: named on the command line.
    bool is_imported;     // Resolved.
    bool is_aliased;      // Resolved: imported with `as`, so its names may repeat another file's.
    bool is_wanted_whole; // Resolved: lowered like a given file, even if it is imported.
    size_t boxes_before;  // Resolved: how many boxes .mir files had declared when it was read.
    Table aliases;        // Resolved: to Import.
    Table imported;       // Resolved: the files that it imports, by address.
};

// Gives a node with the children that follow, up to a NULL.
Node *ny_node_new(Session *session, NodeKind kind, Location location, ...)
    __attribute__((sentinel));
// Gives a node with a name and at most one child.
Node *ny_node_named(Session *session, NodeKind kind, Location location, const char *name,
                    Node *child);
Node *ny_node_literal(Session *session, Location location, MirOperand literal);
Node *ny_node_operation(Session *session, Operator operation, Location location, Node *left,
                        Node *right);
// Stands for code that could not be read.
Node *ny_node_broken(Session *session, Location location);
// `me.name`
Node *ny_node_own_field(Session *session, Location location, const char *name);
void ny_node_add(Session *session, Node *parent, Node *child);

static inline Node *child(const Node *node, size_t index) {
    return node->children.items[index];
}

static inline Nodes children_from(const Node *node, size_t first) {
    size_t count = node->children.count - first;
    return (Nodes){count > 0 ? node->children.items + first : NULL, count, count};
}

// An arm that is written without a guard has `true` for one.
static inline bool ny_has_guard(const Node *arm) {
    const Node *guard = child(arm, 1);
    return guard->kind != NODE_LITERAL || guard->literal.kind != MIR_OPERAND_BOOL ||
           !guard->literal.boolean;
}

static inline bool ny_is_null(const Node *node) {
    return node->kind == NODE_LITERAL && node->literal.kind == MIR_OPERAND_NULL;
}

// Calls `visit` for the node and everything beneath it.
void ny_node_walk(const Node *node, void (*visit)(const Node *, void *), void *context);

Box *ny_box_new(Session *session, File *file, BoxKind kind, const char *name, Location location);
// Gives the box's field of that name, which is added if there is none.
Field *ny_box_add_field(Session *session, Box *box, const char *name, Location location);
Function *ny_box_add_method(Session *session, Box *box, const char *name, Location location,
                            Node *body);
const char *ny_getter_name(Session *session, const char *field);

// An enum is a box with a child for each variant. A payload is the child's fields.
Box *ny_enum_add_variant(Session *session, File *file, Box *enumeration, const char *name,
                         Location location);
// Adds a field for the next value in a variant's parentheses.
void ny_variant_add_position(Session *session, Box *variant, const char *type);
// Gives the variants their births and other methods, once the enum has been read.
void ny_enum_complete(Session *session, Box *enumeration);
// Gives a variant the methods by which std/equality.hako goes through its payload.
void ny_variant_expose_payload(Session *session, Box *variant);
