// Formatting, and the fixes that diagnostics suggest.
#include "editor/answers/diagnostics.h"
#include "editor/answers/query.h"
#include "format/format.h"

// One edit, without the lines at either end that stay as they are.
cJSON *answer_formatting(const Query *query) {
    const Page *page = query_page(query, query_analysis(query, NULL));
    Text old = page_text(page);
    Text new =
        (page->language == LANGUAGE_MIR ? format_mir : format_nyash)(query->session, page->source);
    cJSON *edits = cJSON_CreateArray();
    if (text_equal(old, new))
        return edits;
    size_t shorter = old.length < new.length ? old.length : new.length;
    size_t start = 0;
    size_t kept = 0;
    for (size_t i = 0; i < shorter && old.bytes[i] == new.bytes[i]; i++)
        if (old.bytes[i] == '\n')
            start = i + 1;
    for (size_t i = 1;
         start + i <= shorter && old.bytes[old.length - i] == new.bytes[new.length - i]; i++)
        if (old.bytes[old.length - i] == '\n')
            kept = i - 1;
    message_add_edit(edits, (Span){page, start, old.length - kept},
                     string_copy(query->arena, new.bytes + start, new.length - kept - start));
    return edits;
}

static bool shares_line(const cJSON *first, const cJSON *second) {
    Position ends[4] = {0};
    return message_position(first, "range.start", &ends[0]) &&
           message_position(first, "range.end", &ends[1]) &&
           message_position(second, "range.start", &ends[2]) &&
           message_position(second, "range.end", &ends[3]) && ends[0].line <= ends[3].line &&
           ends[2].line <= ends[1].line;
}

static void add_action(const Query *query, cJSON *actions, const cJSON *diagnostic,
                       const cJSON *edit) {
    cJSON *action = message_append(actions);
    const char *text = message_string(edit, "newText");
    cJSON_AddStringToObject(
        action, "title", *text ? string_format(query->arena, "Write '%s'", text) : "Remove this");
    cJSON_AddStringToObject(action, "kind", "quickfix");
    cJSON_AddItemToArray(cJSON_AddArrayToObject(action, "diagnostics"),
                         cJSON_Duplicate(diagnostic, true));
    cJSON *changes = cJSON_AddObjectToObject(cJSON_AddObjectToObject(action, "edit"), "changes");
    cJSON_AddItemToArray(
        cJSON_AddArrayToObject(changes, message_string(query->parameters, "textDocument.uri")),
        cJSON_Duplicate(edit, true));
}

// The worker's copy of the document may be from before its check ended.
cJSON *answer_fixes(const Query *query) {
    Document *document = workspace_find(query->workspace, query->path);
    cJSON *actions = cJSON_CreateArray();
    if (!document)
        return actions;
    if (!document->is_checked) {
        document->report = report_make(query->workspace, document);
        document->is_checked = true;
    }
    const cJSON *diagnostics = report_file(document->report, query->path);
    for (const cJSON *each = diagnostics->child; each; each = each->next) {
        const cJSON *edits =
            shares_line(each, query->parameters) ? message_get(each, "data") : NULL;
        for (const cJSON *edit = edits ? edits->child : NULL; edit; edit = edit->next)
            add_action(query, actions, each, edit);
    }
    return actions;
}
