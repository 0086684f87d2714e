// Fields that nothing reads. A box has every field that its methods assign, so a misspelt
// assignment makes a new one.
#include "nyash/lint/linter.h"

// The boxes that read the name through `me`. A NULL among them is a read of any other value.
static void add_reader(Linter *linter, const char *name, const Box *box) {
    Boxes *readers = table_get(&linter->read_fields, text_of(name));
    if (!readers) {
        readers = ARENA_NEW(linter->arena, Boxes);
        table_set(linter->arena, &linter->read_fields, text_of(name), readers);
    }
    if (readers->count > 0 && (!readers->items[0] || VECTOR_LAST(readers) == box))
        return;
    if (!box)
        readers->count = 0;
    VECTOR_PUSH(linter->arena, readers, (Box *)box);
}

void lint_note_read(Linter *linter, const Node *member) {
    bool is_own = member->kind != NODE_MEMBER && child(member, 0)->kind == NODE_ME;
    add_reader(linter, member->name, is_own ? linter->box : NULL);
}

static void gather_reflection(Linter *linter, const MirInstruction *call) {
    const MirOperand *name = call->operands.count > 1 ? &call->operands.items[1] : NULL;
    if (!name || name->kind != MIR_OPERAND_STRING)
        linter->reads_any_field |=
            string_equal(call->name, "field_names") || string_equal(call->name, "get_field");
    else if (!string_equal(call->name, "set_field"))
        add_reader(linter, name->string.bytes, NULL);
}

static void gather_instruction(Linter *linter, const MirInstruction *instruction, bool is_nyash) {
    if (instruction->builtin && instruction->builtin->effect == EFFECT_EXPANDS)
        gather_reflection(linter, instruction);
    if (is_nyash)
        return;
    if (instruction->form == MIR_BOXCALL_GET)
        add_reader(linter, instruction->name, NULL);
    VECTOR_EACH (operand, &instruction->operands)
        if (operand->kind == MIR_OPERAND_STRING)
            table_set(linter->arena, &linter->strings, operand->string, operand);
}

void lint_gather_mir(Linter *linter) {
    VECTOR_EACH (function, &linter->nyash->program->functions) {
        bool is_nyash = ny_file_of(linter->nyash, (*function)->location.source)->is_nyash;
        VECTOR_EACH (block, &(*function)->blocks)
            VECTOR_EACH (instruction, &(*block)->instructions)
                gather_instruction(linter, instruction, is_nyash);
    }
}

static bool descends_from(const Box *box, const Box *ancestor) {
    VECTOR_EACH (each, &box->lineage)
        if (*each == ancestor)
            return true;
    return false;
}

// Two parents of one child share their fields too.
static bool is_read(const Linter *linter, const Box *box, const char *field) {
    Boxes readers = boxes_with(&linter->read_fields, field);
    VECTOR_EACH (reader, &readers)
        if (!*reader || descends_from(*reader, box) || descends_from(box, *reader) ||
            ((*reader)->has_children && box->has_children))
            return true;
    return false;
}

static Suggestion suggest_read_field(const Linter *linter, const Box *box, const Field *field) {
    Suggestion suggestion = {.wanted = field->name};
    VECTOR_EACH (ancestor, &box->lineage)
        VECTOR_EACH (other, &(*ancestor)->fields)
            if (is_read(linter, box, (*other)->name))
                suggestion_consider(&suggestion, (*other)->name);
    return suggestion;
}

// The parser makes a field of such a word, in case it was meant as one.
static bool is_modifier(const char *name) {
    return string_equal(name, "const") || string_equal(name, "function") ||
           string_equal(name, "get") || string_equal(name, "method");
}

// Other programs may read the fields of an imported box. There it takes a likely misspelling.
static void check_field(Linter *linter, const Box *box, const Field *field) {
    if (field->kind == FIELD_COMPUTED || field->is_constant || field->name[0] == '_' ||
        strchr(field->name, ':') || is_modifier(field->name) || is_read(linter, box, field->name))
        return;
    Suggestion suggestion = {0};
    if (field->is_implied)
        suggestion = suggest_read_field(linter, box, field);
    bool is_private = linter->is_whole && !box->file->is_imported && !linter->reads_any_field;
    bool is_misspelt = suggestion.best && (is_private || !field->is_set_in_birth);
    if (!is_private && !is_misspelt)
        return;
    Diagnostic *warning = warn_at(linter->session, WARNING_UNUSED_FIELD, field->location,
                                  "the field '%s' of '%s' is never read", field->name, box->name);
    diagnostic_suggest(linter->session, warning, &suggestion);
}

void lint_fields(Linter *linter, const File *file) {
    if (linter->session->errors.count > 0)
        return;
    VECTOR_EACH (box, &file->boxes)
        if (((*box)->kind == BOX_ORDINARY || (*box)->kind == BOX_STATIC) && !(*box)->enumeration)
            VECTOR_EACH (field, &(*box)->fields)
                check_field(linter, *box, *field);
}
