// Fields that nothing reads. A box has every field that its methods assign, so a misspelt
// assignment makes a new one.
#include "nyash/lint/linter.h"

// What reads the fields of one name.
typedef struct Readers {
    Boxes boxes;       // Through `me`.
    SharedName others; // As `value.name`.
    bool may_be_any;   // Patterns, calls, reflection and MIR, whose receivers are not looked into.
} Readers;

static Readers *readers_of(Linter *linter, const char *name) {
    Readers *readers = table_get(&linter->read_fields, text_of(name));
    if (!readers) {
        readers = ARENA_NEW(linter->arena, Readers);
        readers->others.name = name;
        table_set(linter->arena, &linter->read_fields, text_of(name), readers);
    }
    return readers;
}

void lint_note_read(Linter *linter, const Node *member) {
    Readers *readers = readers_of(linter, member->name);
    bool is_own = member->kind != NODE_MEMBER && child(member, 0)->kind == NODE_ME && linter->box;
    if (!is_own && member->kind == NODE_FIELD)
        VECTOR_PUSH(linter->arena, &readers->others.reads, member->location);
    else if (!is_own)
        readers->may_be_any = true;
    else if (readers->boxes.count == 0 || VECTOR_LAST(&readers->boxes) != linter->box)
        VECTOR_PUSH(linter->arena, &readers->boxes, (Box *)linter->box);
}

static void gather_reflection(Linter *linter, const MirInstruction *call) {
    const MirOperand *name = call->operands.count > 1 ? &call->operands.items[1] : NULL;
    if (!name || name->kind != MIR_OPERAND_STRING)
        linter->reads_any_field |=
            string_equal(call->name, "field_names") || string_equal(call->name, "get_field");
    else if (!string_equal(call->name, "set_field"))
        readers_of(linter, name->string.bytes)->may_be_any = true;
}

static void gather_instruction(Linter *linter, const MirInstruction *instruction, bool is_nyash) {
    if (instruction->builtin && instruction->builtin->effect == EFFECT_EXPANDS)
        gather_reflection(linter, instruction);
    if (is_nyash)
        return;
    if (instruction->form == MIR_BOXCALL_GET)
        readers_of(linter, instruction->name)->may_be_any = true;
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
static bool is_read_as_own(const Readers *readers, const Box *box) {
    VECTOR_EACH (reader, &readers->boxes)
        if (descends_from(*reader, box) || descends_from(box, *reader) ||
            ((*reader)->has_children && box->has_children))
            return true;
    return false;
}

static bool may_be_read(const Readers *readers, const Box *box) {
    return readers->may_be_any || readers->others.reads.count > 0 || is_read_as_own(readers, box);
}

static Suggestion suggest_read_field(Linter *linter, const Box *box, const Field *field) {
    Suggestion suggestion = {.wanted = field->name};
    VECTOR_EACH (ancestor, &box->lineage)
        VECTOR_EACH (other, &(*ancestor)->fields)
            if (may_be_read(readers_of(linter, (*other)->name), box))
                suggestion_consider(&suggestion, (*other)->name);
    return suggestion;
}

Diagnostic *warn_of_unread_field(Session *session, const char *name, WrittenField field) {
    return warn_at(session, WARNING_UNUSED_FIELD, field.location,
                   "the field '%s' of '%s' is never read", name, field.box_name);
}

static void leave_to_types(Linter *linter, SharedName *name, WrittenField field) {
    if (name->fields.count == 0)
        VECTOR_PUSH(linter->arena, &linter->shared_names, name);
    VECTOR_PUSH(linter->arena, &name->fields, field);
}

// The parser makes a field of such a word, in case it was meant as one.
static bool is_modifier(const char *name) {
    return string_equal(name, "const") || string_equal(name, "function") ||
           string_equal(name, "get") || string_equal(name, "method");
}

// Other programs may read the fields of an imported box. There it takes a likely misspelling.
static void check_field(Linter *linter, const Box *box, const Field *field) {
    Readers *readers = readers_of(linter, field->name);
    if (field->kind == FIELD_COMPUTED || field->is_constant || field->name[0] == '_' ||
        strchr(field->name, ':') || is_modifier(field->name) || readers->may_be_any ||
        is_read_as_own(readers, box))
        return;
    bool is_private = linter->is_whole && !box->file->is_imported && !linter->reads_any_field;
    WrittenField written = {box->mir, box->name, field->location};
    if (readers->others.reads.count > 0) {
        if (is_private && box->mir && !field->is_static)
            leave_to_types(linter, &readers->others, written);
        return;
    }
    Suggestion suggestion = {0};
    if (field->is_implied)
        suggestion = suggest_read_field(linter, box, field);
    bool is_misspelt = suggestion.best && (is_private || !field->is_set_in_birth);
    if (!is_private && !is_misspelt)
        return;
    Diagnostic *warning = warn_of_unread_field(linter->session, field->name, written);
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
