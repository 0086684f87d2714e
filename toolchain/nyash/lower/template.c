// Templates. A format is read at compile time, and becomes only the steps that it asks for.
#include "nyash/lower/builder.h"

enum {
    DEFAULT_DECIMALS = 6 // Of the style 'f', as in C.
};

static MirOperand join(FunctionBuilder *builder, Location at, MirOperand left, MirOperand right) {
    return ny_emit_operation(builder, at, ANYWHERE, OPERATOR_ADD, left, right);
}

static MirOperand string(const char *text) {
    return mir_string(text_of(text));
}

// `+` writes any value but null straight into the result, which a cast would first make a string
// of. One side is a string, and `unknown` is the position of the other.
static MirOperand join_any(FunctionBuilder *builder, Location at, MirOperand left, MirOperand right,
                           size_t unknown) {
    MirOperand sides[] = {left, right};
    MirOperand value = sides[unknown];
    sides[unknown] = string("null");
    if (value.kind == MIR_OPERAND_NULL)
        return join(builder, at, sides[0], sides[1]);
    Fork fork = ny_new_fork(builder, at, ANYWHERE);
    ny_emit_require_type(builder, at, value, (MirType){.kind = MIR_TYPE_NULL}, fork.other);
    ny_emit_operation(builder, at, fork.into, OPERATOR_ADD, sides[0], sides[1]);
    ny_begin_other_side(builder, &fork);
    ny_emit_operation(builder, at, fork.into, OPERATOR_ADD, left, right);
    return ny_end_fork(builder, &fork);
}

static bool is_string(const Node *part) {
    return part->kind == NODE_LITERAL && part->literal.kind == MIR_OPERAND_STRING;
}

static bool gives_text(const Node *part) {
    return is_string(part) || part->kind == NODE_FORMAT;
}

MirOperand ny_lower_template(FunctionBuilder *builder, const Node *node, MirRegister into) {
    const Node *first = child(node, 0);
    MirOperand joined = ny_lower_value(builder, first);
    size_t next = 1;
    if (!gives_text(first) && node->children.count > 1 && is_string(child(node, 1)))
        joined = join_any(builder, first->location, joined, child(node, next++)->literal, 0);
    else if (!gives_text(first))
        joined = ny_emit_text(builder, first->location, ANYWHERE, joined);
    for (; next < node->children.count; next++) {
        const Node *part = child(node, next);
        MirOperand value = ny_lower_value(builder, part);
        joined = gives_text(part) ? join(builder, part->location, joined, value)
                                  : join_any(builder, part->location, joined, value, 1);
    }
    return ny_emit_copy(builder, node->location, into, joined);
}

static bool has_style(const Format *format, const char *styles) {
    return format->style && strchr(styles, format->style);
}

// The check is made here, and not in std/, so that its error is located at the template.
static void require_number(FunctionBuilder *builder, Location at, MirOperand value,
                           bool takes_float, const char *subject) {
    MirBlock *fits = ny_new_block(builder, "fits");
    MirTypeKind last = takes_float ? MIR_TYPE_FLOAT : MIR_TYPE_INT;
    for (MirTypeKind kind = MIR_TYPE_INT; kind <= last; kind++) {
        MirBlock *other = ny_new_block(builder, "other");
        ny_emit_require_type(builder, at, value, (MirType){.kind = kind}, other);
        ny_emit_jump(builder, at, fits);
        ny_begin_block(builder, other);
    }
    ny_emit_type_error(builder, at,
                       string_format(builder->session->arena, "%s needs %s, found ", subject,
                                     takes_float ? "a number" : "an int"),
                       value);
    ny_emit_return(builder, at, mir_null());
    ny_begin_block(builder, fits);
}

static void check_operands(FunctionBuilder *builder, const Node *node, const MirOperand *operands) {
    const Format *format = node->format;
    Location at = node->location;
    if (has_style(format, "dxXobf%") || format->has_plus || format->has_zeros ||
        format->separator || !ny_is_null(child(node, 2)))
        require_number(builder, at, operands[0], !has_style(format, "dxXob"),
                       string_format(builder->session->arena, "the format '%s'", format->text));
    for (size_t i = 1; i <= 2; i++)
        if (operands[i].kind != MIR_OPERAND_INT && !ny_is_null(child(node, i)))
            require_number(builder, at, operands[i], false,
                           i == 1 ? "a format's width" : "a format's count of decimals");
}

static MirOperand emit_digits(FunctionBuilder *builder, const Node *node, MirOperand value,
                              MirOperand decimals) {
    const Format *format = node->format;
    Location at = node->location;
    if (format->style == '%')
        value = ny_emit_operation(builder, at, ANYWHERE, OPERATOR_MUL, value, mir_float(100));
    if (has_style(format, "f%") && decimals.kind == MIR_OPERAND_NULL)
        decimals = mir_int(format->style == 'f' ? DEFAULT_DECIMALS : 0);
    if (decimals.kind != MIR_OPERAND_NULL) {
        MirOperand text = ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "toFixed",
                                       OPERANDS(value, decimals));
        return format->style == '%' ? join(builder, at, text, string("%")) : text;
    }
    if (!has_style(format, "xXob"))
        return ny_emit_text(builder, at, ANYWHERE, value);
    MirOperand radix = mir_int(format->style == 'b' ? 2 : format->style == 'o' ? 8 : 16);
    MirOperand text =
        ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "toString", OPERANDS(value, radix));
    if (format->style == 'X')
        return ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "toUpper", OPERANDS(text));
    return text;
}

static MirOperand call(FunctionBuilder *builder, const Node *node, const char *method,
                       MirOperands arguments) {
    return ny_call_support(builder, node->location, ANYWHERE, "_Format", method, arguments);
}

static MirOperand emit_padding(FunctionBuilder *builder, const Node *node, MirOperand value,
                               MirOperand text, MirOperand width) {
    MirOperand fill = mir_string(node->format->fill);
    switch (node->format->alignment) {
    case '<':
        return call(builder, node, "left", OPERANDS(text, width, fill));
    case '^':
        return call(builder, node, "centered", OPERANDS(text, width, fill));
    case '>':
        return call(builder, node, "right", OPERANDS(text, width, fill));
    default:
        return call(builder, node, "aligned", OPERANDS(text, width, value));
    }
}

MirOperand ny_lower_format(FunctionBuilder *builder, const Node *node, MirRegister into) {
    const Format *format = node->format;
    MirOperands operands = {0};
    ny_lower_operands(builder, &operands, node->children);
    check_operands(builder, node, operands.items);
    MirOperand width = operands.items[1];
    MirOperand text = emit_digits(builder, node, operands.items[0], operands.items[2]);
    if (format->has_plus)
        text = call(builder, node, "signed", OPERANDS(text));
    if (format->separator)
        text = call(builder, node, "grouped",
                    OPERANDS(text, string(format->separator == ',' ? "," : "_"),
                             mir_int(has_style(format, "xXob") ? 4 : 3),
                             format->has_zeros ? width : mir_int(0)));
    if (format->has_zeros)
        text = call(builder, node, "zeroPadded", OPERANDS(text, width));
    else if (!ny_is_null(child(node, 1)))
        text = emit_padding(builder, node, operands.items[0], text, width);
    return ny_emit_copy(builder, node->location, into, text);
}
