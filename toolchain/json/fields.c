// In Hakorune any box can have any field, and a file does not say who inherits from whom. A box of
// MIR14 has fixed fields, so each gets those that the file shows it may use, and no more.
#include "json/reader.h"

void declare_field(Reader *reader, MirBox *box, const char *name) {
    Text key = text_of(string_format(reader->arena, "%u.%s", box->index, name));
    if (table_get(&reader->fields, key))
        return;
    table_set(reader->arena, &reader->fields, key, box);
    table_set(reader->arena, &reader->field_names, text_of(name), box);
    VECTOR_PUSH(reader->arena, &box->own_fields, name);
}

static MirBox *known_box(Reader *reader, const Json *receiver) {
    const char *name = known_box_name(reader, receiver);
    return name ? table_get(&reader->boxes, text_of(name)) : NULL;
}

void note_field(Reader *reader, const Json *receiver, const char *name) {
    if (reader->is_literal)
        return;
    MirBox *box = known_box(reader, receiver);
    if (box && !box->plugin)
        declare_field(reader, box, name);
    else
        VECTOR_PUSH(reader->arena, &reader->stray_fields, name);
}

void note_loan(Reader *reader, const Json *receiver, MirBox *owner) {
    Loan loan = {owner, known_box(reader, receiver)};
    if (!owner || loan.borrower == owner || table_get(&reader->loan_set, TABLE_KEY(loan)))
        return;
    table_set(reader->arena, &reader->loan_set, TABLE_KEY(loan), owner);
    VECTOR_PUSH(reader->arena, &reader->loans, loan);
}

// Gives the field to `borrower`, or to every box if that is NULL.
static void lend(Reader *reader, MirBox *borrower, const char *name) {
    if (borrower && !borrower->plugin)
        declare_field(reader, borrower, name);
    for (size_t i = 0; !borrower && i < reader->box_list.count; i++)
        lend(reader, reader->box_list.items[i], name);
}

void complete_fields(Reader *reader) {
    VECTOR_EACH (name, &reader->stray_fields)
        if (!table_get(&reader->field_names, text_of(*name)))
            lend(reader, NULL, *name);
    // A borrowed method may borrow in turn.
    for (size_t known = 0; known != reader->fields.count;) {
        known = reader->fields.count;
        VECTOR_EACH (loan, &reader->loans)
            for (size_t i = 0; i < loan->owner->own_fields.count; i++)
                lend(reader, loan->borrower, loan->owner->own_fields.items[i]);
    }
}
