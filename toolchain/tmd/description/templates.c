// Reads the strings of a rule or a step, and resolves their placeholders.
#include "tmd/description/reader.h"

#include <string.h>

typedef struct TemplateReader {
    MachineReader *reader;
    Rule *rule;
    bool has_label;
    Template pieces;
    bool named_label;
    bool named_result;
    bool wrote_result; // On an earlier line.
} TemplateReader;

static unsigned find_view(const TemplateReader *template, Strings views, const char *view,
                          const char *name) {
    if (!view)
        return 0;
    for (unsigned i = 0; i < views.count; i++)
        if (string_equal(views.items[i], view))
            return i;
    fail_at(template->reader->session, template->reader->next->location, "'%s' has no view '%s'",
            name, view);
}

// The piece for `{name}` or `{name.view}`.
static Piece resolve_placeholder(TemplateReader *template, char *name) {
    const Nonterminal *nonterminals = template->reader->machine->nonterminals.items;
    Rule *rule = template->rule;
    char *view = strchr(name, '.');
    if (view)
        *view++ = '\0';
    if (template->has_label && string_equal(name, "label")) {
        template->named_label = true;
        return (Piece){PIECE_LABEL, .view = find_view(template, (Strings){0}, view, name)};
    }
    if (rule->nonterminal < BANK_COUNT && string_equal(name, "result")) {
        template->named_result = true;
        Strings views = nonterminals[rule->nonterminal].views;
        return (Piece){PIECE_RESULT, .view = find_view(template, views, view, name)};
    }
    for (unsigned i = 0; i < rule->bindings.count; i++) {
        const Binding *binding = &rule->bindings.items[i];
        if (!binding->name || !string_equal(binding->name, name))
            continue;
        Strings views = {(const char *[]){"", [VIEW_POOL] = "pool"}, 2, 2};
        if (binding->kind == BINDING_NONTERMINAL) {
            views = nonterminals[binding->nonterminal].views;
            rule->writes_early |= template->wrote_result;
        }
        return (Piece){PIECE_BINDING, .binding = i, .view = find_view(template, views, view, name)};
    }
    fail_at(template->reader->session, template->reader->next->location,
            "nothing here is named '%s'", name);
}

// Adds the next string to the pieces, between `before` and `after`.
static void read_text(TemplateReader *template, const char *before, const char *after) {
    MachineReader *reader = template->reader;
    const char *next = string_format(reader->arena, "%s%s%s", before, reader->next->text, after);
    while (*next) {
        size_t width = strcspn(next, "{");
        if (width > 0) {
            VECTOR_PUSH(reader->arena, &template->pieces, {PIECE_TEXT, .text = {next, width}});
        } else if (next[1] == '{') {
            width = 2;
            VECTOR_PUSH(reader->arena, &template->pieces, {PIECE_TEXT, .text = {next, 1}});
        } else {
            width = strcspn(next, "}") + 1;
            if (next[width - 1] != '}')
                fail_at(reader->session, reader->next->location, "a '{' here has no '}'");
            char *name = string_copy(reader->arena, next + 1, width - 2);
            VECTOR_PUSH(reader->arena, &template->pieces, resolve_placeholder(template, name));
        }
        next += width;
    }
    template->wrote_result = template->named_result;
    reader->next++;
}

void read_template_lines(MachineReader *reader, Rule *rule, bool has_label) {
    TemplateReader template = {.reader = reader, .rule = rule, .has_label = has_label};
    while (reader->next->kind == TMD_TOKEN_STRING)
        read_text(&template, "\t", "\n");
    if (has_label && !template.named_label)
        fail_at(reader->session, rule->location, "this never goes to its {label}");
    if (rule->nonterminal < BANK_COUNT && rule->tied == NO_BINDING && !template.named_result)
        fail_at(reader->session, rule->location, "this rule never writes its {result}");
    VECTOR_PUSH(reader->arena, &rule->templates, template.pieces);
}

void read_operand_views(MachineReader *reader, Rule *rule) {
    const Nonterminal *operand = &reader->machine->nonterminals.items[rule->nonterminal];
    while (reader->next->kind == TMD_TOKEN_STRING) {
        TemplateReader template = {.reader = reader, .rule = rule};
        read_text(&template, "", "");
        VECTOR_PUSH(reader->arena, &rule->templates, template.pieces);
    }
    if (rule->templates.count != operand->views.count)
        fail_at(reader->session, rule->location, "'%s' has %zu views, but this rule spells %zu",
                operand->name, operand->views.count, rule->templates.count);
}
