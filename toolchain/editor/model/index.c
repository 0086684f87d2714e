#include "editor/model/builder.h"
#include "editor/model/members.h"
#include "mir/build.h"
#include "nyash/resolve/names.h"
#include "nyash/syntax/parse.h"

static Index *index_new(Analysis *analysis) {
    Index *index = ARENA_NEW(analysis->session->arena, Index);
    *index = (Index){.analysis = analysis,
                     .arena = analysis->session->arena,
                     .inferred = inferred_gather(analysis)};
    return index;
}

static bool has_indexed_bodies(const Index *index, const File *file) {
    const Page *page = page_of(index->analysis, file->source);
    return page && page->language == LANGUAGE_NYASH &&
           (!page->is_standard || workspace_find(index->analysis->workspace, page->path));
}

Index *index_of_program(Analysis *analysis) {
    Index *index = index_new(analysis);
    Files files = analysis->checked.loaded.nyash->files;
    VECTOR(MirPage *) mir_pages = {0};
    VECTOR_EACH (page, &analysis->pages)
        if ((*page)->language == LANGUAGE_MIR)
            VECTOR_PUSH(index->arena, &mir_pages, declare_mir_page(index, *page));
    VECTOR_EACH (file, &files)
        declare_nyash_file(index, *file);
    VECTOR_EACH (file, &files)
        link_nyash_file(index, *file);
    VECTOR_EACH (page, &mir_pages)
        link_mir_page(index, *page);

    VECTOR_EACH (page, &mir_pages)
        index_mir_page(index, *page);
    VECTOR_EACH (file, &files)
        if (has_indexed_bodies(index, *file)) {
            index_nyash_file(index, *file);
            index_nyash_types(index, *file);
        }
    note_hidden_sends(index);
    VECTOR_EACH (symbol, &index->symbols)
        if (symbol_is_box(*symbol))
            join_overrides(index, *symbol);
    return index;
}

typedef struct Parsing {
    Session *session;
    File *file;
} Parsing;

// The survey finds the fields that are declared by being assigned.
static void parse_alone(void *data) {
    const Parsing *parsing = data;
    ny_parse(parsing->session, parsing->file);
    ny_survey_file(nyash_new(mir_program_new(parsing->session), (NyashLoader){0}), parsing->file);
}

Index *index_of_declarations(Analysis *analysis, const Page *page) {
    Index *index = index_new(analysis);
    if (page->language == LANGUAGE_MIR) {
        link_mir_page(index, declare_mir_page(index, page));
        return index;
    }
    File *file = ARENA_NEW(index->arena, File);
    file->source = page->source;
    session_try(analysis->session, parse_alone, &(Parsing){analysis->session, file});
    declare_nyash_file(index, file);
    return index;
}
