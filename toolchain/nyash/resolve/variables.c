// Binds each use of a variable to its declaration, by the rules of lexical scope.
#include "nyash/resolve/names.h"

// A variable that is in scope.
typedef struct Visible {
    Variable *variable;
    size_t depth;           // Of the scope that declares it.
    struct Visible *hidden; // The one of the same name that it shadows.
} Visible;

typedef struct Binder {
    Nyash *nyash;
    Session *session;
    Table visible;             // By name.
    const Variable *innermost; // The latest one in scope.
    size_t depth;
    uint32_t lambda_depth;
    const Function *function; // As written. NULL for top-level statements and initialisers.
    VECTOR(const Variable *) null_locals; // Those that start as null.
} Binder;

static void bind_node(Binder *binder, Node *node);

// Gives what close_scope() takes.
static const Variable *open_scope(Binder *binder) {
    binder->depth++;
    return binder->innermost;
}

static void close_scope(Binder *binder, const Variable *outer) {
    for (; binder->innermost != outer; binder->innermost = binder->innermost->outer) {
        Text name = text_of(binder->innermost->name);
        const Visible *visible = table_get(&binder->visible, name);
        table_set(binder->session->arena, &binder->visible, name, visible->hidden);
    }
    binder->depth--;
}

static Variable *find_in_this_scope(const Binder *binder, const char *name) {
    const Visible *visible = table_get(&binder->visible, text_of(name));
    return visible && visible->depth == binder->depth ? visible->variable : NULL;
}

// The alias that `using ... as` gives the variable's name in its file, or NULL.
static const Import *hidden_alias(const Binder *binder, const Variable *variable) {
    const File *file = ny_file_of(binder->nyash, variable->location.source);
    const Import *import = table_get(&file->aliases, text_of(variable->name));
    return import && import->alias ? import : NULL;
}

static void warn_of_hidden_alias(const Binder *binder, const Variable *variable,
                                 const Import *import) {
    Diagnostic *warning = warn_at(
        binder->session, WARNING_HIDDEN_NAME, variable->location,
        "'%s' hides the alias of that name; 'using' does not assign a variable", variable->name);
    diagnostic_note(binder->session, warning, import->location, "the alias is declared here");
}

static Variable *declare(Binder *binder, const char *name, Location at) {
    Arena *arena = binder->session->arena;
    if (find_in_this_scope(binder, name) && !string_equal(name, "_"))
        error_at(binder->session, at, "'%s' is already declared in this block", name);
    Variable *variable = ARENA_NEW(arena, Variable);
    *variable = (Variable){.name = name,
                           .location = at,
                           .lambda_depth = binder->lambda_depth,
                           .outer = binder->innermost};
    Visible *visible = ARENA_NEW(arena, Visible);
    *visible = (Visible){variable, binder->depth, table_get(&binder->visible, text_of(name))};
    table_set(arena, &binder->visible, text_of(name), visible);
    binder->innermost = variable;
    const Import *import = hidden_alias(binder, variable);
    if (import && import->function == binder->function)
        warn_of_hidden_alias(binder, variable, import);
    return variable;
}

static void declare_node(Binder *binder, Node *node) {
    node->variable = declare(binder, node->name, node->location);
    node->variable->type = node->type;
}

static void bind_all(Binder *binder, Nodes nodes) {
    VECTOR_EACH (node, &nodes)
        bind_node(binder, *node);
}

// Patterns.

// The names that the pattern of one arm binds.
typedef struct ArmNames {
    Binder *binder;
    Nodes bound; // So far, on the way through the current alternatives.
    Table is_bound;
    Table variables; // By name.
} ArmNames;

static void bind_pattern(ArmNames *arm, Node *pattern);

// The alternatives of a pattern share one variable for each name.
static void bind_name(ArmNames *arm, Node *name) {
    Session *session = arm->binder->session;
    if (set_has(&arm->is_bound, name->name))
        fail_at(session, name->location, "'%s' is bound twice in this pattern", name->name);
    set_add(arm->binder->nyash, &arm->is_bound, name->name);
    VECTOR_PUSH(session->arena, &arm->bound, name);
    name->variable = table_get(&arm->variables, text_of(name->name));
    if (!name->variable)
        declare_node(arm->binder, name);
    table_set(session->arena, &arm->variables, text_of(name->name), name->variable);
}

// A constant's name stands for its literal, unless it is also that of a variant or a type.
static void replace_constant(Nyash *nyash, Node *pattern) {
    const Field *constant = ny_find_constant(nyash, pattern->name, pattern->location);
    if (!constant || ny_find_variants(nyash, pattern).count > 0 ||
        ny_find_type(nyash, pattern->name, pattern->location).kind != MIR_TYPE_ANY)
        return;
    if (!constant->initial || constant->initial->kind != NODE_LITERAL)
        fail_at(nyash->session, pattern->location,
                "'%s' is computed, so it is no pattern; write 'x if x == %s'", pattern->name,
                pattern->name);
    pattern->kind = NODE_LITERAL;
    pattern->literal = constant->initial->literal;
}

static void bind_alternatives(ArmNames *arm, const Node *pattern) {
    Session *session = arm->binder->session;
    size_t before = arm->bound.count;
    size_t first_count = 0;
    const Variable *last_declared = NULL;
    for (size_t i = 0; i < pattern->children.count; i++) {
        while (arm->bound.count > before)
            table_set(session->arena, &arm->is_bound, text_of(VECTOR_POP(&arm->bound)->name), NULL);
        bind_pattern(arm, child(pattern, i));
        if (i == 0) {
            first_count = arm->bound.count;
            last_declared = arm->binder->innermost;
        }
        if (arm->bound.count != first_count || arm->binder->innermost != last_declared)
            fail_at(session, child(pattern, i)->location,
                    "every alternative must bind the same names");
    }
}

static void bind_pattern(ArmNames *arm, Node *pattern) {
    if (pattern->kind == PATTERN_EITHER) {
        bind_alternatives(arm, pattern);
    } else if (pattern->kind == PATTERN_REST && child(pattern, 0)->kind == NODE_NAME) {
        bind_name(arm, child(pattern, 0));
    } else if (ny_is_binding(arm->binder->nyash, pattern)) {
        bind_name(arm, pattern);
    } else {
        if (pattern->kind == NODE_NAME)
            replace_constant(arm->binder->nyash, pattern);
        ny_check_pattern(arm->binder->nyash, pattern);
        VECTOR_EACH (part, &pattern->children)
            bind_pattern(arm, *part);
    }
}

typedef struct PatternAttempt {
    Binder *binder;
    Node *pattern;
} PatternAttempt;

static void bind_whole_pattern(void *data) {
    const PatternAttempt *attempt = data;
    bind_pattern(&(ArmNames){.binder = attempt->binder}, attempt->pattern);
}

static void lose_name(const Node *node, void *nyash) {
    if (node->kind == NODE_NAME && node->name[0] >= 'a')
        set_add(nyash, &((Nyash *)nyash)->lost_names, node->name);
}

// A pattern with an error becomes one that takes anything and binds nothing.
static void try_pattern(Binder *binder, Node *pattern) {
    const Variable *outer = binder->innermost;
    if (session_try(binder->session, bind_whole_pattern, &(PatternAttempt){binder, pattern}))
        return;
    const char *variant = pattern->name ? strrchr(pattern->name, ':') : NULL;
    if (pattern->name && ny_is_lost(binder->nyash, variant ? variant + 1 : pattern->name))
        binder->session->errors.count--;
    ny_node_walk(pattern, lose_name, binder->nyash);
    open_scope(binder);
    close_scope(binder, outer);
    *pattern = (Node){PATTERN_ANY, .is_broken = true, .location = pattern->location};
}

// Statements and expressions.

static void bind_use(const Binder *binder, Node *name) {
    const Visible *visible = table_get(&binder->visible, text_of(name->name));
    name->variable = visible ? visible->variable : NULL;
    name->scope = binder->innermost;
}

static void bind_local(Binder *binder, Node *node) {
    declare_node(binder, node);
    node->variable->is_constant = node->is_constant;
    if (ny_is_null(child(node, 0)))
        VECTOR_PUSH(binder->session->arena, &binder->null_locals, node->variable);
}

static void note_assignment(const Binder *binder, const Node *target) {
    Variable *variable = target->variable;
    if (variable ? variable->is_constant
                 : ny_find_constant(binder->nyash, target->name, target->location) != NULL)
        error_at(binder->session, target->location, "'%s' is a constant, and cannot be assigned",
                 target->name);
    if (!variable)
        return;
    variable->is_assigned = true;
    variable->is_shared |= variable->lambda_depth < binder->lambda_depth;
}

// `nowait f = e` assigns an `f` of the same block, and otherwise declares one.
static void bind_nowait(Binder *binder, Node *node) {
    node->variable = find_in_this_scope(binder, node->name);
    if (node->variable)
        note_assignment(binder, node);
    else
        declare_node(binder, node);
}

// The last child, or for an arm the last two, see what the node declares. A default sees the
// parameters before it.
static void bind_scoped(Binder *binder, Node *node) {
    size_t first_inside = node->children.count - 1;
    bool is_loop = node->kind == NODE_FOR;
    if (is_loop)
        bind_node(binder, child(node, 0));
    const Variable *outer = open_scope(binder);
    binder->lambda_depth += node->kind == NODE_LAMBDA;
    if (node->kind == NODE_ARM) {
        try_pattern(binder, child(node, 0));
        first_inside = 1;
    } else {
        for (size_t i = is_loop; i < first_inside; i++) {
            bind_all(binder, child(node, i)->children);
            if (child(node, i)->kind == NODE_NAME)
                declare_node(binder, child(node, i));
        }
    }
    if (is_loop)
        declare_node(binder, node);
    bind_all(binder, children_from(node, first_inside));
    binder->lambda_depth -= node->kind == NODE_LAMBDA;
    close_scope(binder, outer);
}

static void bind_node(Binder *binder, Node *node) {
    if (node->kind == NODE_FOR || node->kind == NODE_ARM || node->kind == NODE_CATCH ||
        node->kind == NODE_LAMBDA) {
        bind_scoped(binder, node);
    } else if (node->kind == NODE_BLOCK) {
        const Variable *outer = open_scope(binder);
        bind_all(binder, node->children);
        close_scope(binder, outer);
    } else if (node->kind == NODE_UNPACK) {
        bind_node(binder, child(node, 0));
        try_pattern(binder, child(child(node, 1), 0));
    } else {
        bind_all(binder, node->children);
    }
    if (node->kind == NODE_NAME)
        bind_use(binder, node);
    else if (node->kind == NODE_LOCAL)
        bind_local(binder, node);
    else if (node->kind == NODE_NOWAIT)
        bind_nowait(binder, node);
    else if (node->kind == NODE_ASSIGN && child(node, 0)->kind == NODE_NAME)
        note_assignment(binder, child(node, 0));
    else if (node->kind == NODE_MATCH)
        ny_check_exhaustive(binder->nyash, node);
}

void ny_bind_function(Nyash *nyash, Function *function) {
    // The shortened functions have the variables of the full one, which is bound once for all.
    function = function->full ? function->full : function;
    if (function->parameters.count > 0 && function->parameters.items[0].variable)
        return;
    Binder binder = {nyash, nyash->session, .innermost = function->box ? &nyash->receiver : NULL};
    binder.function = function->file ? function : NULL;
    const Variable *outer = open_scope(&binder);
    VECTOR_EACH (parameter, &function->parameters) {
        if (parameter->initial)
            bind_node(&binder, parameter->initial);
        parameter->variable = declare(&binder, parameter->name, parameter->location);
        parameter->variable->type = parameter->type;
    }
    bind_node(&binder, function->body);
    close_scope(&binder, outer);
    // To hide an alias from elsewhere in the file is a slip only if the variable stays null.
    VECTOR_EACH (local, &binder.null_locals) {
        const Import *import = hidden_alias(&binder, *local);
        if (import && !(*local)->is_assigned)
            warn_of_hidden_alias(&binder, *local, import);
    }
}

void ny_bind_initialiser(Nyash *nyash, const Field *field) {
    bind_node(&(Binder){nyash, nyash->session, .innermost = &nyash->receiver}, field->initial);
}

void ny_suggest_variables(Suggestion *suggestion, const Node *name) {
    for (const Variable *variable = name->scope; variable; variable = variable->outer)
        suggestion_consider(suggestion, variable->name);
}
