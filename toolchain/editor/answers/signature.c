// The parameters of the call that is being typed.
#include "editor/answers/repair.h"
#include "editor/model/describe.h"
#include "editor/model/members.h"

// The innermost call's parenthesis, or NULL. A block, such as a lambda's, hides the calls around
// it.
static const Bracket *find_call(const Scan *scan) {
    for (size_t i = scan->open.count; i-- > 0;) {
        const Bracket *bracket = &scan->open.items[i];
        size_t end = bracket->offset;
        if (bracket->closer == '}' && (end == 0 || !strchr("%$", scan->text.bytes[end - 1])))
            return NULL;
        if (bracket->closer == ')' && word_start(scan->text, end) < end)
            return bracket;
    }
    return NULL;
}

static void add_namesakes(Arena *arena, Symbols *overloads, Symbols candidates, const char *name) {
    VECTOR_EACH (candidate, &candidates)
        if (string_equal((*candidate)->name, name) &&
            ((*candidate)->kind == SYMBOL_METHOD || (*candidate)->kind == SYMBOL_FUNCTION))
            VECTOR_PUSH(arena, overloads, *candidate);
}

static Symbols overloads_of(Index *index, const Mention *callee, Symbol *symbol) {
    Symbols overloads = {0};
    if (symbol_is_local(symbol) && symbol->parameters.count > 0) {
        VECTOR_PUSH(index->arena, &overloads, symbol);
    } else if (symbol_is_box(symbol)) {
        for (size_t i = 0; i < symbol->lineage.count && overloads.count == 0; i++)
            add_namesakes(index->arena, &overloads, symbol->lineage.items[i]->members, "birth");
    } else if (symbol->container) {
        add_namesakes(index->arena, &overloads, symbol->container->members, symbol->name);
    } else if (symbol->span.page) {
        Symbols namesakes = symbols_named(index, symbol->name);
        VECTOR_EACH (other, &namesakes)
            if ((*other)->kind == SYMBOL_FUNCTION && symbol_family(*other) == symbol_family(symbol))
                VECTOR_PUSH(index->arena, &overloads, *other);
    } else if (symbol->kind == SYMBOL_FUNCTION) {
        overloads = builtin_symbols(index, BUILTIN_NONE, symbol->name);
    } else {
        VECTOR_EACH (receiver, &callee->receivers)
            add_namesakes(index->arena, &overloads, members_of(index, *receiver), symbol->name);
    }
    return overloads;
}

// A parameter is given by its offsets in the label, since two may be spelt alike.
static void add_parameters(cJSON *signature, Arena *arena, const char *label, MirNames parameters) {
    cJSON *list = cJSON_AddArrayToObject(signature, "parameters");
    Lines lines = lines_of(arena, text_of(label));
    const char *next = strchr(label, '(');
    VECTOR_EACH (parameter, &parameters) {
        const char *start = strstr(next, *parameter);
        next = start + strlen(*parameter);
        int ends[] = {(int)lines_position(&lines, (size_t)(start - label)).character,
                      (int)lines_position(&lines, (size_t)(next - label)).character};
        cJSON_AddItemToObject(message_append(list), "label", cJSON_CreateIntArray(ends, 2));
    }
}

static bool is_listed(const cJSON *signatures, const char *label) {
    for (const cJSON *other = signatures->child; other; other = other->next)
        if (string_equal(message_string(other, "label"), label))
            return true;
    return false;
}

// The first that has room for the argument is the active one.
static cJSON *describe_call(Index *index, const Mention *callee, int argument) {
    cJSON *help = cJSON_CreateObject();
    cJSON *signatures = cJSON_AddArrayToObject(help, "signatures");
    int active = -1;
    VECTOR_EACH (meaning, &callee->meanings) {
        Symbols overloads = overloads_of(index, callee, *meaning);
        VECTOR_EACH (overload, &overloads) {
            MirNames parameters = {0};
            const char *label = symbol_declaration(index, *overload, NULL, &parameters);
            if (is_listed(signatures, label))
                continue;
            if (active < 0 && argument < (int)parameters.count)
                active = cJSON_GetArraySize(signatures);
            cJSON *signature = message_append(signatures);
            cJSON_AddStringToObject(signature, "label", label);
            add_parameters(signature, index->arena, label, parameters);
            message_add_documentation(signature, symbol_comment(index->arena, *overload));
        }
    }
    cJSON_AddNumberToObject(help, "activeSignature", active < 0 ? 0 : active);
    cJSON_AddNumberToObject(help, "activeParameter", argument < 0 ? 0 : argument);
    if (signatures->child)
        return help;
    cJSON_Delete(help);
    return NULL;
}

cJSON *answer_signature(const Query *query) {
    const Page *page = query_page(query, query_analysis(query, NULL));
    Scan scan = {query->arena, page_text(page), 0, {0}};
    scan_up_to(&scan, lines_offset(&page->lines, query->position));
    const Bracket *call = find_call(&scan);
    if (!call)
        return NULL;
    // MIR takes no comma before a closing parenthesis.
    const char *next = scan.text.bytes + scan.offset + strspn(scan.text.bytes + scan.offset, " ");
    bool lacks_argument = scan.text.bytes[space_start(scan.text, scan.offset) - 1] == ',' &&
                          strchr(")\r\n", *next) && page->language == LANGUAGE_MIR;
    Index *index = index_repaired(query, page, scan.offset, lacks_argument ? "null" : "");
    const Mention *callee =
        mention_at(index, page_at_path(index->analysis, query->path), call->offset - 1);
    if (!callee || callee->is_declaration)
        return NULL;
    return describe_call(index, callee, (int)call->comma_count + callee->argument_shift);
}
