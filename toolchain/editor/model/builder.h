// What the parts that fill an index share.
#pragma once

#include "editor/model/index.h"

#define EXPORT_FIXITY "is exported, so C code relies on its name"

// symbols.c

// What follows the last dot, or else the whole name.
const char *last_part(const char *name);
// Where the name stands at the location. Of `a.b` or `a::b` that is the last part. The span has no
// page if the name is not there, as in code that the compiler made up.
Span span_of_name(Index *index, Location at, const char *name);
// Adds a copy of the model, and the mention that declares it.
Symbol *declare(Index *index, Symbol model);
// These two give NULL if the span has no page. A second mention of one span is the first.
Mention *mention(Index *index, Span span, const char *name, Symbol *meaning);
Mention *mention_apart(Index *index, Span span, const char *name, Spelling spelling);
Mention *mention_of_span(const Index *index, Span span);
// Either may be NULL.
void add_meaning(Index *index, Mention *mention, Symbol *meaning);
void add_type(Index *index, Mention *mention, const Type *type);
void join_families(Symbol *first, Symbol *second);
Symbol *symbol_of_entity(const Index *index, const void *entity);
void tie_entity(Index *index, const void *entity, Symbol *symbol);
// NULL if the file was not read.
Symbol *symbol_of_file(Index *index, const Source *source);

// mir_names.c

typedef struct MirPage MirPage;

MirPage *declare_mir_page(Index *index, const Page *source);
Symbol *declare_mir_function(Index *index, const MirFunction *function);
// Both follow the declarations of all files.
void link_mir_page(Index *index, const MirPage *page);
void index_mir_page(Index *index, const MirPage *page);

// nyash_declarations.c

struct File;

void declare_nyash_file(Index *index, const struct File *file);
void link_nyash_file(Index *index, const struct File *file);

// nyash_uses.c and nyash_types.c

void index_nyash_file(Index *index, struct File *file);
// The syntax tree drops some names of types, such as type arguments and what follows `implements`.
// So this comes last, and takes the words that are left.
void index_nyash_types(Index *index, const struct File *file);
