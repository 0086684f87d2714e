#include "mir/spelling.h"

#include "mir/lexer.h"
#include "mir/print.h"
#include "support/utf8.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void mir_print_string(FILE *stream, Text text) {
    static const char specials[] = "\n\t\r\"\\";
    static const char letters[] = "ntr\"\\";
    fputc('"', stream);
    for (size_t i = 0; i < text.length;) {
        unsigned char byte = (unsigned char)text.bytes[i];
        const char *special = byte ? strchr(specials, byte) : NULL;
        size_t length = utf8_character_length((Text){text.bytes + i, text.length - i});
        if (special)
            fprintf(stream, "\\%c", letters[special - specials]);
        else if (length == 0 || byte < ' ' || byte == 0x7f)
            fprintf(stream, "\\x%02x", byte);
        else
            fwrite(text.bytes + i, 1, length, stream);
        i += length > 0 ? length : 1;
    }
    fputc('"', stream);
}

// Whether the name, without quotes, would be no word or one of the reserved ones.
static bool needs_quotes(const char *name, const char *const *reserved, size_t reserved_count) {
    for (size_t i = 0; i < reserved_count; i++)
        if (string_equal(name, reserved[i]))
            return true;
    return !mir_is_word(text_of(name));
}

void mir_print_name(FILE *stream, const char *name) {
    if (mir_is_word(text_of(name)))
        fputs(name, stream);
    else
        mir_print_string(stream, text_of(name));
}

void mir_print_type(FILE *stream, MirType type) {
    static const char *const reserved[] = {"any",  "null", "bool",  "int",   "float", "string",
                                           "func", "box",  "bytes", "array", "map"};
    if (type.kind == MIR_TYPE_NAMED && needs_quotes(type.name, reserved, COUNT_OF(reserved)))
        mir_print_string(stream, text_of(type.name));
    else
        fputs(mir_type_name(type), stream);
    if (type.is_optional)
        fputc('?', stream);
}

static void print_float(FILE *stream, double value) {
    if (!isfinite(value)) {
        fputs(isnan(value) ? "nan" : value < 0 ? "-inf" : "inf", stream);
        return;
    }
    char digits[32];
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    fprintf(stream, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static void print_static(FILE *stream, const char *name) {
    static const char *const reserved[] = {"null", "true", "false", "nan", "inf", "static"};
    if (needs_quotes(name, reserved, COUNT_OF(reserved)))
        fputs("static ", stream);
    mir_print_name(stream, name);
}

static void print_register(FILE *stream, const MirFunction *function, MirRegister reg) {
    fprintf(stream, "%%%s", function->registers.items[reg].name);
}

void mir_print_operand(FILE *stream, const MirFunction *function, MirOperand operand) {
    switch (operand.kind) {
    case MIR_OPERAND_NULL:
        fputs("null", stream);
        break;
    case MIR_OPERAND_BOOL:
        fputs(operand.boolean ? "true" : "false", stream);
        break;
    case MIR_OPERAND_INT:
        fprintf(stream, "%" PRId64, operand.integer);
        break;
    case MIR_OPERAND_FLOAT:
        print_float(stream, operand.real);
        break;
    case MIR_OPERAND_STRING:
        mir_print_string(stream, operand.string);
        break;
    case MIR_OPERAND_STATIC:
        print_static(stream, operand.name);
        break;
    case MIR_OPERAND_REGISTER:
        print_register(stream, function, operand.reg);
        break;
    }
}

static void print_operands(FILE *stream, const MirFunction *function, const MirOperands *operands,
                           size_t first) {
    for (size_t i = first; i < operands->count; i++) {
        fputs(i > first ? ", " : "", stream);
        mir_print_operand(stream, function, operands->items[i]);
    }
}

static void print_arguments(FILE *stream, const MirFunction *function, const MirOperands *operands,
                            size_t first) {
    fputc('(', stream);
    print_operands(stream, function, operands, first);
    fputc(')', stream);
}

static void print_callee(FILE *stream, const char *name) {
    const char *dot = strchr(name, '.');
    if (dot && mir_is_word((Text){name, (size_t)(dot - name)}) && mir_is_word(text_of(dot + 1)))
        fputs(name, stream);
    else
        mir_print_name(stream, name);
}

static void print_call(FILE *stream, const MirFunction *function, const MirInstruction *call) {
    static const char *const prefixes[] = {
        [MIR_CALL_FUNCTION] = "",  [MIR_CALL_NEW] = "new ", [MIR_CALL_ALLOC] = "alloc ",
        [MIR_CALL_BIND] = "bind ", [MIR_CALL_CLOSURE] = "", [MIR_CALL_DROP] = "drop"};
    fputs(prefixes[call->form], stream);
    if (call->form == MIR_CALL_CLOSURE) {
        bool is_literal = call->operands.items[0].kind != MIR_OPERAND_REGISTER;
        fputs(is_literal ? "(" : "", stream);
        mir_print_operand(stream, function, call->operands.items[0]);
        fputs(is_literal ? ")" : "", stream);
    } else if (call->form != MIR_CALL_DROP) {
        print_callee(stream, call->name);
    }
    print_arguments(stream, function, &call->operands, call->form == MIR_CALL_CLOSURE ? 1 : 0);
}

static void print_boxcall(FILE *stream, const MirFunction *function,
                          const MirInstruction *boxcall) {
    mir_print_operand(stream, function, boxcall->operands.items[0]);
    fputc('.', stream);
    mir_print_name(stream, boxcall->name);
    if (boxcall->form == MIR_BOXCALL_METHOD) {
        print_arguments(stream, function, &boxcall->operands, 1);
    } else if (boxcall->form == MIR_BOXCALL_SET) {
        fputs(" = ", stream);
        mir_print_operand(stream, function, boxcall->operands.items[1]);
    }
    if (boxcall->hint) {
        fputs(" hint ", stream);
        mir_print_string(stream, text_of(boxcall->hint));
    }
}

static void print_phi(FILE *stream, const MirFunction *function, const MirInstruction *phi) {
    for (size_t i = 0; i < phi->operands.count; i++) {
        fputs(i > 0 ? ", [" : "[", stream);
        mir_print_operand(stream, function, phi->operands.items[i]);
        fprintf(stream, ", %s]", phi->predecessors[i]->label);
    }
}

// The instructions that are an operator, operands, a type and edges, or some of these.
static void print_regular(FILE *stream, const MirFunction *function,
                          const MirInstruction *instruction) {
    MirOpcode opcode = instruction->opcode;
    if (opcode == MIR_UNARY || opcode == MIR_BINOP || opcode == MIR_COMPARE)
        fprintf(stream, "%s ", mir_operator_name(instruction->operation));
    if (opcode == MIR_TYPEOP)
        fputs(instruction->form == MIR_TYPEOP_IS ? "is " : "as ", stream);
    print_operands(stream, function, &instruction->operands, 0);
    if (opcode == MIR_TYPEOP || opcode == MIR_CAST) {
        fputs(", ", stream);
        mir_print_type(stream, instruction->type);
    }
    for (size_t i = 0; i < mir_edge_count(instruction); i++) {
        const MirEdge *edge = &instruction->edges[i];
        fprintf(stream, "%s%s", opcode == MIR_BRANCH ? ", " : "", edge->target->label);
        if (edge->arguments.count > 0)
            print_arguments(stream, function, &edge->arguments, 0);
    }
}

void mir_print_instruction(FILE *stream, const MirFunction *function,
                           const MirInstruction *instruction) {
    if (instruction->result != MIR_NO_REGISTER) {
        print_register(stream, function, instruction->result);
        fputs(" = ", stream);
    }
    fputs(mir_opcode_name(instruction->opcode), stream);
    if (instruction->opcode != MIR_RET || instruction->operands.count > 0)
        fputc(' ', stream);
    if (instruction->is_tail)
        fputs("tail ", stream);
    if (instruction->opcode == MIR_CALL)
        print_call(stream, function, instruction);
    else if (instruction->opcode == MIR_BOXCALL)
        print_boxcall(stream, function, instruction);
    else if (instruction->opcode == MIR_PHI)
        print_phi(stream, function, instruction);
    else
        print_regular(stream, function, instruction);
}

static void print_annotation(FILE *stream, MirType type, bool is_required) {
    if (type.kind == MIR_TYPE_ANY && !is_required)
        return;
    fputs(": ", stream);
    mir_print_type(stream, type);
}

void mir_print_heading(FILE *stream, const MirFunction *function) {
    if (function->is_exported)
        fputs("export ", stream);
    else if (function->is_private && !function->owner_name)
        fputs("private ", stream);
    fputs("func ", stream);
    if (function->owner_name) {
        mir_print_name(stream, function->owner_name);
        fputc('.', stream);
    }
    mir_print_name(stream, function->owner_name ? function->method_name : function->name);
    fputc('(', stream);
    VECTOR_EACH (parameter, &function->parameters) {
        fputs(parameter > function->parameters.items ? ", " : "", stream);
        print_register(stream, function, parameter->reg);
        print_annotation(stream, parameter->type, function->is_exported);
    }
    fputc(')', stream);
    print_annotation(stream, function->result, false);
}

void mir_print_label(FILE *stream, const MirFunction *function, const MirBlock *block) {
    fputs(block->label, stream);
    VECTOR_EACH (parameter, &block->parameters) {
        fputs(parameter > block->parameters.items ? ", " : "(", stream);
        print_register(stream, function, *parameter);
    }
    if (block->parameters.count > 0)
        fputc(')', stream);
    if (block->handler)
        fprintf(stream, " catch %s", block->handler->label);
    fputc(':', stream);
}
