#include "mir/placeholder.h"
#include "nyash/resolve/names.h"
#include "nyash/syntax/parse.h"

Nyash *nyash_new(MirProgram *program, NyashLoader loader) {
    Nyash *nyash = ARENA_NEW(program->session->arena, Nyash);
    *nyash = (Nyash){
        .session = program->session, .program = program, .loader = loader, .receiver.name = "me"};
    return nyash;
}

File *ny_file_of(Nyash *nyash, const Source *source) {
    File *file = table_get(&nyash->files_by_source, TABLE_KEY(source));
    if (!file) {
        file = ARENA_NEW(nyash->session->arena, File);
        file->source = source;
        file->is_standard = ny_is_standard_source(nyash, source);
        table_set(nyash->session->arena, &nyash->files_by_source, TABLE_KEY(source), file);
    }
    return file;
}

bool ny_is_lost(const Nyash *nyash, const char *name) {
    if (nyash->has_lost_declarations || set_has(&nyash->lost_names, name) ||
        mir_is_lost(nyash->program, name))
        return true;
    VECTOR_EACH (file, &nyash->files)
        if (set_has(&(*file)->skipped_words, name) || set_has(&(*file)->skipped_words, "using"))
            return true;
    return false;
}

static void add_file(Nyash *nyash, File *file) {
    file->is_nyash = true;
    ny_survey_file(nyash, file);
    ny_read_imports(nyash, file);
    file->boxes_before = nyash->program->boxes.count;
    VECTOR_PUSH(nyash->session->arena, &nyash->files, file);
}

void nyash_read_source(Nyash *nyash, const Source *source) {
    File *file = ny_file_of(nyash, source);
    ny_parse(nyash->session, file);
    add_file(nyash, file);
}

void nyash_read_tree(Nyash *nyash, const Source *source, const Json *root) {
    File *file = ny_file_of(nyash, source);
    file->is_generated = true;
    ny_read_program_tree(nyash->session, file, root);
    add_file(nyash, file);
}

void nyash_note_given(Nyash *nyash, const Source *source) {
    ny_file_of(nyash, source)->is_given = true;
}

void nyash_want_whole(Nyash *nyash, const Source *source) {
    ny_file_of(nyash, source)->is_wanted_whole = true;
}

void nyash_want_probes(Nyash *nyash) {
    nyash->probes = ARENA_NEW(nyash->session->arena, Table);
    VECTOR_EACH (file, &nyash->files)
        (*file)->is_wanted_whole |= !(*file)->is_standard;
}

void nyash_resolve(Nyash *nyash, MirTesting testing) {
    if (nyash->files.count == 0)
        return;
    ny_read_implied_imports(nyash);
    ny_read_support(nyash);
    ny_survey_mir(nyash);
    ny_link_program(nyash);
    ny_gather_members(nyash);
    nyash->runs_tests = testing == MIR_TESTS_ALWAYS;
    Entry entry = ny_choose_entry(nyash);
    nyash->entry = entry;
    if (testing == MIR_TESTS_WITHOUT_MAIN)
        nyash->runs_tests = !entry.box && !entry.function && !entry.script;
    ny_warn_of_unused_declarations(nyash);
}
