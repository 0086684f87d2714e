#include "nyash/resolve/names.h"

typedef struct Survey {
    Nyash *nyash;
    File *file;
    Box *box;
    bool uses_me;
    bool is_in_birth;
    Table variables; // The names that the function has declared so far, in any of its blocks.
} Survey;

static void mention(Survey *survey, const char *name) {
    survey->nyash->may_have_fibers |= string_equal(name, "fiber");
    if (!survey->file->is_standard)
        set_add(survey->nyash, &survey->nyash->mentions, name);
}

static void mention_call(Survey *survey, const char *function) {
    mention(survey, string_format(survey->nyash->session->arena, "%s()", function));
}

// `receiver` is NULL in a pattern.
static void note_member(Survey *survey, const Node *member, const Node *receiver) {
    Nyash *nyash = survey->nyash;
    const char *name = receiver && receiver->kind == NODE_NAME ? receiver->name : "";
    const char *earlier = table_get(&nyash->receivers, text_of(member->name));
    if (!earlier || !string_equal(earlier, name))
        table_set(nyash->session->arena, &nyash->receivers, text_of(member->name),
                  earlier ? "" : name);
    if (!survey->box || !receiver || receiver->kind != NODE_ME)
        return;
    const Field *field = table_get(&survey->box->fields_by_name, text_of(member->name));
    if (field && field->is_static && !field->is_constant)
        warn_at(nyash->session, WARNING_IGNORED_MEMBER, member->location,
                "'me.%s' is this instance's own, though it is declared 'static'; the shared one is "
                "'%s.%s'",
                field->name, survey->box->name, field->name);
}

static void note_method(Survey *survey, const Node *call) {
    const LibraryMethod *method = ny_find_library_method(call);
    if (method)
        set_add(survey->nyash, &survey->nyash->support, method->module);
    if (string_equal(call->name, "main"))
        mention(survey, ".main()");
    note_member(survey, call, child(call, 0));
}

// call_method() may reach the library's method of the name, or any if it is computed.
static void note_call_by_name(Survey *survey, const Node *name) {
    bool is_literal = name->kind == NODE_LITERAL && name->literal.kind == MIR_OPERAND_STRING;
    for (size_t i = 0; i < library_method_count; i++)
        if (!is_literal || string_equal(name->literal.string.bytes, library_methods[i].name))
            set_add(survey->nyash, &survey->nyash->support, library_methods[i].module);
}

static void note_call(Survey *survey, const Node *call) {
    const Node *callee = child(call, 0);
    if (callee->kind != NODE_NAME)
        return;
    mention_call(survey, callee->name);
    if (string_equal(callee->name, "call_method") && call->children.count > 2)
        note_call_by_name(survey, child(call, 2));
}

static void note_variable(const Node *node, void *context) {
    Survey *survey = context;
    if (node->name)
        set_add(survey->nyash, &survey->variables, node->name);
}

static void note_declarations(Survey *survey, const Node *node) {
    if (node->kind == NODE_LOCAL || node->kind == NODE_FOR || node->kind == NODE_NOWAIT)
        note_variable(node, survey);
    if (node->kind == NODE_ARM || node->kind == NODE_CATCH)
        ny_node_walk(child(node, 0), note_variable, survey);
    if (node->kind == NODE_LAMBDA || node->kind == NODE_FOR)
        for (size_t i = node->kind == NODE_FOR; i + 1 < node->children.count; i++)
            note_variable(child(node, i), survey);
}

// A name that is no variable may be a function's, which its closure will call.
static void note_name(Survey *survey, const Node *name) {
    mention(survey, name->name);
    if (!set_has(&survey->variables, name->name))
        mention_call(survey, name->name);
}

static void imply_field(const Survey *survey, const Node *target) {
    size_t count = survey->box->fields.count;
    Field *field =
        ny_box_add_field(survey->nyash->session, survey->box, target->name, target->location);
    field->is_implied |= survey->box->fields.count > count;
    field->is_set_in_birth |= survey->is_in_birth;
}

static void visit(const Node *node, void *context) {
    Survey *survey = context;
    note_declarations(survey, node);
    switch (node->kind) {
    case NODE_NAME:
        note_name(survey, node);
        break;
    case NODE_NEW:
    case NODE_BUILTIN:
    case PATTERN_TUPLE:
        mention(survey, node->name);
        break;
    case NODE_NOWAIT:
    case NODE_AWAIT:
        mention(survey, "nowait");
        break;
    case NODE_CALL:
        note_call(survey, node);
        break;
    case NODE_METHOD:
        note_method(survey, node);
        break;
    case NODE_FIELD:
    case NODE_MEMBER:
        note_member(survey, node, node->kind == NODE_FIELD ? child(node, 0) : NULL);
        break;
    case NODE_FORMAT:
        set_add(survey->nyash, &survey->nyash->support, "format");
        break;
    case NODE_ME:
    case NODE_FROM:
        survey->uses_me = true;
        break;
    case NODE_ASSIGN:
    case NODE_FILL:
    case NODE_UPDATE: {
        const Node *target = child(node, 0);
        if (survey->box && target->kind == NODE_FIELD && child(target, 0)->kind == NODE_ME)
            imply_field(survey, target);
        break;
    }
    default:
        break;
    }
}

static void survey_function(Survey *survey, Function *function) {
    survey->uses_me = false;
    survey->is_in_birth = string_equal(function->name, "birth");
    survey->variables = (Table){0};
    VECTOR_EACH (parameter, &function->parameters)
        set_add(survey->nyash, &survey->variables, parameter->name);
    if (function->body)
        ny_node_walk(function->body, visit, survey);
    function->uses_me = survey->uses_me || (function->full && function->full->uses_me);
}

static void survey_box(Survey survey, Box *box) {
    VECTOR_EACH (parent, &box->parent_names)
        mention(&survey, (*parent)->name);
    VECTOR_EACH (field, &box->fields)
        if ((*field)->initial)
            ny_node_walk((*field)->initial, visit, &survey);
    survey.box = box;
    VECTOR_EACH (method, &box->methods)
        survey_function(&survey, *method);
}

void ny_survey_file(Nyash *nyash, File *file) {
    Survey survey = {.nyash = nyash, .file = file};
    VECTOR_EACH (box, &file->boxes)
        survey_box(survey, *box);
    VECTOR_EACH (function, &file->functions)
        survey_function(&survey, *function);
    survey.variables = (Table){0};
    VECTOR_EACH (statement, &file->statements)
        ny_node_walk(*statement, visit, &survey);
}

void ny_survey_mir(Nyash *nyash) {
    VECTOR_EACH (function, &nyash->program->functions)
        VECTOR_EACH (block, &(*function)->blocks)
            VECTOR_EACH (instruction, &(*block)->instructions)
                if (instruction->opcode == MIR_CALL && instruction->name)
                    set_add(nyash, &nyash->mentions, instruction->name);
    nyash->may_have_fibers |= set_has(&nyash->mentions, "fiber");
}
