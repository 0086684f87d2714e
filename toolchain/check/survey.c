// Facts about the whole program that need no types.
#include "check/checker.h"

static void add_name(Checker *checker, Table *set, Text name) {
    table_set(checker->arena, set, name, checker);
}

static uint64_t arity_bit(size_t argument_count) {
    return (uint64_t)1 << (argument_count < 63 ? argument_count : 63);
}

// Gives KIND_ANY for a box.
static Kinds kinds_of(BuiltinKind kind) {
    return builtin_kinds(kind) ? builtin_kinds(kind) : KIND_ANY;
}

static void add_method(Checker *checker, const char *name, uint64_t arities,
                       const Builtin *builtin) {
    Methods *known = table_get(&checker->methods, text_of(name));
    if (!known) {
        known = ARENA_NEW(checker->arena, Methods);
        table_set(checker->arena, &checker->methods, text_of(name), known);
    }
    known->arities |= arities;
    known->receivers |= builtin ? kinds_of(builtin->receiver) : KIND_ANY;
    known->results |= builtin ? kinds_of(builtin->result) : KIND_ANY;
}

static bool is_probe(const char *name) {
    return string_equal(name, "has") || string_equal(name, "has_method") ||
           string_equal(name, "has_field");
}

static bool is_result_of(MirOperand operand, const MirInstruction *instruction) {
    return operand.kind == MIR_OPERAND_REGISTER && operand.reg == instruction->result;
}

// `me.count += 1` cannot give a field its first value.
static bool is_update(const MirBlock *block, const MirInstruction *store) {
    const MirInstruction *first = block->instructions.items;
    if (store == first || store[-1].opcode != MIR_BINOP ||
        !is_result_of(store->operands.items[1], store - 1))
        return false;
    const MirInstruction *read = store - 1;
    while (read > first && !is_result_of(store[-1].operands.items[0], read))
        read--;
    return read->form == MIR_BOXCALL_GET && is_result_of(store[-1].operands.items[0], read) &&
           string_equal(read->name, store->name);
}

static void survey_instruction(Checker *checker, const MirBlock *block,
                               const MirInstruction *instruction) {
    const char *name = instruction->name;
    const MirOperand *operands = instruction->operands.items;
    size_t count = instruction->operands.count;
    if (instruction->form == MIR_BOXCALL_SET && operands[1].kind != MIR_OPERAND_NULL &&
        !is_update(block, instruction))
        add_name(checker, &checker->stored, text_of(name));
    if (instruction->form != MIR_BOXCALL_METHOD && instruction->form != MIR_CALL_FUNCTION &&
        instruction->form != MIR_CALL_BIND)
        return;
    checker->has_open_boxes |= instruction->builtin && string_equal(name, "load_plugin");
    checker->sets_any_field |= instruction->builtin && string_equal(name, "set_field");
    if (count < 2 || operands[1].kind != MIR_OPERAND_STRING)
        return;
    if (is_probe(name))
        add_name(checker, &checker->probed, operands[1].string);
    else if (count == 3)
        add_name(checker, &checker->stored, operands[1].string);
}

void survey_program(Checker *checker) {
    VECTOR_EACH (function, &checker->program->functions)
        VECTOR_EACH (block, &(*function)->blocks)
            VECTOR_EACH (instruction, &(*block)->instructions)
                survey_instruction(checker, *block, instruction);
    checker->declarations = gather_declarations(checker->arena, checker->nyash);
    checker->members = all_members(checker);
    VECTOR_EACH (member, &checker->members)
        if (member->is_field)
            add_name(checker, &checker->fields, text_of(member->name));
        else
            add_method(checker, member->name, arity_bit(member->argument_count), member->builtin);
    checker->has_open_boxes |=
        checker->program->plugins.count > 0 && is_method_known(checker, "method_missing", 2);
    VECTOR_EACH (field, &checker->declarations.callable_fields)
        add_method(checker, *field, UINT64_MAX, NULL);
}

bool is_method_known(const Checker *checker, const char *name, size_t argument_count) {
    const Methods *known = table_get(&checker->methods, text_of(name));
    return checker->has_open_boxes || strchr(name, ':') ||
           (known && (known->arities & arity_bit(argument_count)));
}

Methods methods_named(const Checker *checker, const char *name) {
    const Methods *known = table_get(&checker->methods, text_of(name));
    bool are_all_known = checker->is_whole && !checker->has_open_boxes &&
                         !table_get(&checker->stored, text_of(name));
    return known && are_all_known ? *known : (Methods){UINT64_MAX, KIND_ANY, KIND_ANY};
}

bool is_library_code(const Checker *checker, const MirFunction *function) {
    if (function->is_dispatcher || function->index >= checker->written_count)
        return true;
    return is_library_source(checker->nyash, function->location.source);
}

Places callers_of(Checker *checker, const Clone *clone) {
    const Clones *clones = &checker->typed->clones;
    if (checker->callers)
        return checker->callers[clone->index];
    checker->callers = ARENA_ARRAY(checker->arena, Places, clones->count);
    VECTOR_EACH (caller, clones)
        VECTOR_EACH (node, &(*caller)->function->nodes)
            VECTOR_EACH (target, &fact_of(*caller, *node)->targets)
                if (target->kind == TARGET_CLONE)
                    VECTOR_PUSH(checker->arena, &checker->callers[target->clone->index],
                                (Place){*caller, *node});
    return checker->callers[clone->index];
}

bool is_same_place(Location left, Location right) {
    return left.source == right.source && left.line == right.line && left.column == right.column;
}

bool is_lambda(const MirFunction *function) {
    return strstr(function->name, ":fn") != NULL;
}

bool has_warning(const Checker *checker, const char *name, Location line) {
    VECTOR_EACH (warning, &checker->session->warnings) {
        Location start = (*warning)->range.start;
        if (start.source == line.source && start.line == line.line &&
            string_equal((*warning)->warning_name, name))
            return true;
    }
    return false;
}

Location location_of(const MirInstruction *instruction) {
    if (!instruction->origin.source)
        return mir_at_column(instruction->location, instruction->name_column);
    Location origin = instruction->origin;
    origin.column += origin.column == 0;
    return origin;
}
