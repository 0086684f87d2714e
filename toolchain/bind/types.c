// C's types, as an extern and std.c spell them.
#include "bind/binder.h"
#include "mir/lexer.h"
#include "runtime/contract/layout.h"

static Spelling spelt(const char *text) {
    return (Spelling){.text = text};
}

static Spelling obstacle(const char *what) {
    return (Spelling){.obstacle = what};
}

// What a typedef or a `struct S` stands for, one step down. Any other type gives an invalid one.
static CXType desugar(CXType type) {
    if (type.kind == CXType_Elaborated)
        return clang_Type_getNamedType(type);
    if (type.kind == CXType_Typedef)
        return clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
    return (CXType){.kind = CXType_Invalid};
}

static bool is_function(CXType type) {
    return type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto;
}

static bool is_array(CXType type) {
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

static bool is_plain_char(CXType type) {
    return type.kind == CXType_Char_S || type.kind == CXType_Char_U;
}

// What a va_list is differs by target, and on some it looks like any pointer.
static bool is_argument_list(Binder *binder, CXType type) {
    for (; type.kind != CXType_Invalid; type = desugar(type))
        if (type.kind == CXType_Typedef &&
            string_equal(take_string(binder, clang_getTypedefName(type)), "__builtin_va_list"))
            return true;
    return false;
}

// A callback's text need not end in NUL, and a typedef of a pointer may be a handle whose address
// matters. So neither is taken for a string.
static Spelling spell_pointer(Binder *binder, CXType written, CXType target, bool is_constant,
                              Role role) {
    if (role == ROLE_IN_CALLBACK)
        return spelt("ptr");
    if (is_function(target) && role != ROLE_RESULT) {
        const char *signature = spell_signature(binder, target, true).text;
        return spelt(signature ? string_format(binder->arena, "func%s", signature) : "ptr");
    }
    if (is_constant && is_plain_char(target) && desugar(written).kind == CXType_Invalid)
        return spelt("cstring");
    bool is_bytes = target.kind == CXType_Void || target.kind == CXType_UChar ||
                    target.kind == CXType_SChar || is_plain_char(target);
    return spelt(is_constant && is_bytes && role == ROLE_PARAMETER ? "bytes" : "ptr");
}

static Spelling spell_scalar(Binder *binder, CXType type) {
    long long bits = 8 * clang_Type_getSizeOf(type);
    if (type.kind == CXType_Enum && bits > 0)
        return spell_scalar(binder, clang_getCanonicalType(clang_getEnumDeclIntegerType(
                                        clang_getTypeDeclaration(type))));
    if (type.kind == CXType_Bool)
        return spelt("bool");
    if (type.kind == CXType_Float || type.kind == CXType_Double)
        return spelt(string_format(binder->arena, "f%lld", bits));
    if (type.kind >= CXType_Char_U && type.kind <= CXType_ULongLong)
        return spelt(string_format(binder->arena, "u%lld", bits));
    if (type.kind >= CXType_Char_S && type.kind <= CXType_LongLong)
        return spelt(string_format(binder->arena, "i%lld", bits));
    return obstacle(string_format(binder->arena, "the type '%s'",
                                  take_string(binder, clang_getTypeSpelling(type))));
}

static const char *spell_counts(Binder *binder, CXType array) {
    if (!is_array(array))
        return "";
    long long count = clang_getArraySize(array);
    return string_format(binder->arena, "[%lld]%s", count < 0 ? 0 : count,
                         spell_counts(binder, clang_getArrayElementType(array)));
}

static Spelling spell_array(Binder *binder, CXType array) {
    CXType element = array;
    while (is_array(element))
        element = clang_getArrayElementType(element);
    Spelling inner =
        is_plain_char(element) ? spelt("char") : spell_type(binder, element, ROLE_FIELD);
    if (!inner.text)
        return inner;
    return spelt(string_format(binder->arena, "%s%s", inner.text, spell_counts(binder, array)));
}

typedef struct Field {
    const char *name;
    CXType written;
    Spelling type;
    long long offset;
} Field;

typedef VECTOR(Field) Fields;

// The fields of an anonymous structure or union count as those of the one around it.
static void gather_fields(Binder *binder, CXType record, long long start, Fields *fields) {
    Cursors members = fields_of(binder, record);
    VECTOR_EACH (member, &members) {
        Field field = {name_of(binder, *member), clang_getCursorType(*member),
                       obstacle("a bit-field"), start + clang_Cursor_getOffsetOfField(*member) / 8};
        CXType type = clang_getCanonicalType(field.written);
        if (clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type))) {
            gather_fields(binder, type, field.offset, fields);
            continue;
        }
        if (!mir_is_word(text_of(field.name)))
            field.type = obstacle("MIR cannot use this name");
        else if (!clang_Cursor_isBitField(*member))
            field.type = spell_type(binder, field.written, ROLE_FIELD);
        if (*field.name)
            VECTOR_PUSH(binder->arena, fields, field);
    }
}

// A typedef may ask for a greater alignment than its structure has.
static Spelling spell_record(Binder *binder, CXType written, CXType record) {
    if (clang_Type_getSizeOf(record) < 0)
        return obstacle("an incomplete structure");
    Fields fields = {0};
    gather_fields(binder, record, 0, &fields);
    const char *list = "";
    VECTOR_EACH (field, &fields)
        if (field->type.text)
            list = string_format(binder->arena, "%s%s %s: %s @%lld", list, *list ? "," : "",
                                 field->name, field->type.text, field->offset);
    return spelt(string_format(binder->arena, "{%s } size %lld align %lld", list,
                               clang_Type_getSizeOf(written), clang_Type_getAlignOf(written)));
}

// The socket functions take such a union, which every target passes as it would a pointer.
static bool is_union_of_pointers(Binder *binder, CXType record) {
    Cursors members = fields_of(binder, record);
    VECTOR_EACH (member, &members)
        if (clang_getCanonicalType(clang_getCursorType(*member)).kind != CXType_Pointer)
            return false;
    return members.count > 0 && clang_Type_getSizeOf(record) == 8;
}

Spelling spell_type(Binder *binder, CXType written, Role role) {
    CXType type = clang_getCanonicalType(written);
    if (is_argument_list(binder, written))
        return obstacle("a va_list");
    if (type.kind == CXType_Pointer) {
        CXType target = clang_getPointeeType(type);
        return spell_pointer(binder, written, target, clang_isConstQualifiedType(target), role);
    }
    if (is_array(type) && role == ROLE_FIELD)
        return spell_array(binder, type);
    if (is_array(type)) // It is passed as a pointer, and a canonical one has its elements' `const`.
        return spell_pointer(binder, written, clang_getArrayElementType(type),
                             clang_isConstQualifiedType(type), role);
    if (is_function(type))
        return spell_pointer(binder, written, type, false, role);
    if (type.kind != CXType_Record)
        return spell_scalar(binder, type);
    if (role == ROLE_FIELD)
        return spell_record(binder, written, type);
    if (role == ROLE_PARAMETER && is_union_of_pointers(binder, type))
        return spelt("ptr");
    return obstacle("a structure by value");
}

static const char *obstacle_to_calling(CXType function, bool is_callback) {
    if (clang_getCanonicalType(function).kind != CXType_FunctionProto)
        return "it has no prototype";
    if (clang_getFunctionTypeCallingConv(function) != CXCallingConv_C)
        return "it has a calling convention of its own";
    int count = clang_getNumArgTypes(function);
    if (clang_isFunctionTypeVariadic(function) && (is_callback || count == 0))
        return "it is variadic";
    return is_callback && count > CALLBACK_PARAMETER_LIMIT ? "it has too many parameters" : NULL;
}

Spelling spell_signature(Binder *binder, CXType function, bool is_callback) {
    Arena *arena = binder->arena;
    if (obstacle_to_calling(function, is_callback))
        return obstacle(obstacle_to_calling(function, is_callback));
    const char *list = "";
    for (int i = 0; i < clang_getNumArgTypes(function); i++) {
        Spelling parameter = spell_type(binder, clang_getArgType(function, (unsigned)i),
                                        is_callback ? ROLE_IN_CALLBACK : ROLE_PARAMETER);
        if (!parameter.text)
            return obstacle(string_format(arena, "it takes %s", parameter.obstacle));
        list = string_format(arena, "%s%s%s", list, i > 0 ? ", " : "", parameter.text);
    }
    list =
        string_format(arena, "(%s%s)", list, clang_isFunctionTypeVariadic(function) ? ", ..." : "");
    CXType returned = clang_getResultType(function);
    if (clang_getCanonicalType(returned).kind == CXType_Void)
        return spelt(list);
    Spelling result = spell_type(binder, returned, is_callback ? ROLE_IN_CALLBACK : ROLE_RESULT);
    if (!result.text)
        return obstacle(string_format(arena, "it returns %s", result.obstacle));
    return spelt(string_format(arena, "%s: %s", list, result.text));
}

static void list_unbound_fields(Binder *binder, const char *name, CXType record) {
    Fields fields = {0};
    gather_fields(binder, record, 0, &fields);
    VECTOR_EACH (field, &fields) {
        const char *path = string_format(binder->arena, "%s.%s", name, field->name);
        CXType type = clang_getCanonicalType(field->written);
        if (!field->type.text)
            leave_out(binder, path, field->type.obstacle);
        else if (type.kind == CXType_Record &&
                 clang_Cursor_isAnonymous(clang_getTypeDeclaration(type)))
            list_unbound_fields(binder, path, type);
        bind_types_in(binder, field->written);
    }
}

// An opaque structure is only ever pointed to, so nothing is missed without it.
static void bind_named_type(Binder *binder, const char *name, CXType type) {
    CXType canonical = clang_getCanonicalType(type);
    bool is_opaque = clang_Type_getSizeOf(canonical) < 0 && !is_function(canonical);
    if (is_opaque || strncmp(name, "__", 2) == 0 || !claim_name(binder, name))
        return;
    Spelling spelling = spell_type(binder, type, ROLE_FIELD);
    if (!spelling.text) {
        leave_out(binder, name, spelling.obstacle);
        return;
    }
    add_line(binder, SECTION_TYPES, "const %s = \"%s\"", name, spelling.text);
    if (canonical.kind == CXType_Record)
        list_unbound_fields(binder, name, canonical);
}

void bind_types_in(Binder *binder, CXType type) {
    if (type.kind == CXType_Typedef)
        bind_named_type(binder, take_string(binder, clang_getTypedefName(type)), type);
    if (type.kind == CXType_Record) {
        // Only the name of one that has a tag starts with its keyword, and is then two words.
        CXType declared = clang_getCursorType(clang_getTypeDeclaration(type));
        const char *name = take_string(binder, clang_getTypeSpelling(declared));
        const char *tag = strchr(name, ' ');
        if (tag && mir_is_word(text_of(tag + 1)))
            bind_named_type(
                binder, string_format(binder->arena, "%.*s_%s", (int)(tag - name), name, tag + 1),
                declared);
    } else if (type.kind == CXType_Pointer) {
        bind_types_in(binder, clang_getPointeeType(type));
    } else if (is_array(type)) {
        bind_types_in(binder, clang_getArrayElementType(type));
    } else if (desugar(type).kind != CXType_Invalid) {
        bind_types_in(binder, desugar(type));
    } else if (clang_getCanonicalType(type).kind == CXType_FunctionProto) {
        bind_types_in(binder, clang_getResultType(type));
        for (int i = 0; i < clang_getNumArgTypes(type); i++)
            bind_types_in(binder, clang_getArgType(type, (unsigned)i));
    }
}
