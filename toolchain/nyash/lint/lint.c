// The walk through the trees, which knows whose value is used, and the locals that nothing reads.
#include "nyash/lint/lint.h"

#include "nyash/lint/linter.h"

static void walk(Linter *linter, const Node *node, bool is_used);

static void walk_from(Linter *linter, const Node *node, size_t first) {
    for (size_t i = first; i < node->children.count; i++)
        walk(linter, child(node, i), true);
}

static void walk_statements(Linter *linter, const Node *block, bool is_used, const Node *warned) {
    for (size_t i = 0; i < block->children.count; i++) {
        const Node *statement = child(block, i);
        bool gives_value = is_used && i + 1 == block->children.count;
        if (linter->warns && !gives_value && statement != warned)
            lint_dropped_value(linter, statement);
        walk(linter, statement, gives_value || statement == warned);
    }
    if (linter->warns)
        lint_reach(linter, block);
}

static void walk_body(Linter *linter, const Node *body, const char *what) {
    if (body->kind != NODE_BLOCK)
        walk(linter, body, false);
    else
        walk_statements(linter, body, false,
                        linter->warns ? lint_last_value(linter, body, what) : NULL);
}

// `count += 1` by itself does not make use of `count`.
static void walk_assignment(Linter *linter, const Node *node, bool is_used) {
    const Node *target = child(node, 0);
    const Node *value = child(node, 1);
    bool reads_target = target->kind == NODE_INDEX || (is_used && node->kind != NODE_ASSIGN);
    if (reads_target)
        walk(linter, target, true);
    else
        walk_from(linter, target, 0);
    bool extends_itself = !is_used && target->variable && value->kind == NODE_BINARY &&
                          child(value, 0)->variable == target->variable;
    walk(linter, extends_itself ? child(value, 1) : value, true);
}

// A local that has a `fini` is there for that.
static void walk_group(Linter *linter, const Node *group) {
    size_t count = linter->locals.count;
    walk_from(linter, group, 0);
    if (group->children.count > 0 && VECTOR_LAST(&group->children)->kind == NODE_FINI)
        linter->locals.count = count;
}

static void walk_try(Linter *linter, const Node *node, bool is_used) {
    linter->catch_depth++;
    walk(linter, child(node, 0), is_used);
    linter->catch_depth--;
    for (size_t i = 1; i < node->children.count; i++) {
        if (linter->warns)
            VECTOR_PUSH(linter->arena, &linter->clauses, child(node, i));
        const Node *binding = child(child(node, i), 0);
        if (binding->variable)
            table_set(linter->arena, &linter->errors, TABLE_KEY(binding->variable), binding);
        walk(linter, child(child(node, i), 1), is_used);
    }
}

// Whether the child's value is taken, given whether that of the node is.
static bool takes_value(const Node *node, size_t index, bool is_used) {
    bool is_last = index + 1 == node->children.count;
    switch (node->kind) {
    case NODE_IF:
        return is_used || (index % 2 == 0 && !is_last);
    case NODE_MATCH:
        return is_used || index == 0;
    case NODE_ARM:
        return is_used || !is_last;
    case NODE_CLEANUP:
        return is_used && !is_last;
    case NODE_FINI:
    case NODE_FOR:
    case NODE_LOOP:
        return !is_last;
    default:
        return true;
    }
}

static void gather(Linter *linter, const Node *node) {
    Arena *arena = linter->arena;
    if (node->kind == NODE_LITERAL && node->literal.kind == MIR_OPERAND_STRING)
        table_set(arena, &linter->strings, node->literal.string, node);
    else if (node->kind == NODE_FIELD || node->kind == NODE_METHOD || node->kind == NODE_MEMBER)
        lint_note_read(linter, node);
    else if (node->kind == NODE_CALL)
        lint_note_raise(linter, node);
}

// Elsewhere, as in an arm of a `match`, `{}` is a way to do nothing.
static bool takes_only_values(const Node *node) {
    return node->kind == NODE_LOCAL || node->kind == NODE_ASSIGN || node->kind == NODE_FILL ||
           node->kind == NODE_COALESCE || node->kind == NODE_ARRAY || node->kind == NODE_MAP ||
           node->kind == NODE_CALL || node->kind == NODE_METHOD || node->kind == NODE_NEW;
}

static void inspect(Linter *linter, const Node *node) {
    Arena *arena = linter->arena;
    for (size_t i = 0; takes_only_values(node) && i < node->children.count; i++)
        lint_empty_block(linter, child(node, i));
    if (node->kind == NODE_NAME && node->variable) {
        table_set(arena, &linter->read_locals, TABLE_KEY(node->variable), node);
    } else if (node->kind == NODE_LOCAL && node->variable) {
        VECTOR_PUSH(arena, &linter->locals, (Node *)node);
        if (!node->variable->is_assigned)
            table_set(arena, &linter->first_values, TABLE_KEY(node->variable), child(node, 0));
    } else if (node->kind == NODE_METHOD || node->kind == NODE_CALL) {
        lint_type_test(linter, node);
    } else if (node->kind == NODE_COMPARE) {
        lint_comparison(linter, node);
        lint_note_kind_test(linter, node);
    } else if (node->kind == NODE_MATCH || node->kind == NODE_TRY) {
        lint_reach(linter, node);
    }
}

static void walk(Linter *linter, const Node *node, bool is_used) {
    gather(linter, node);
    if (linter->warns)
        inspect(linter, node);
    switch (node->kind) {
    case NODE_BLOCK:
        walk_statements(linter, node, is_used, NULL);
        break;
    case NODE_GROUP:
        walk_group(linter, node);
        break;
    case NODE_ASSIGN:
    case NODE_FILL:
    case NODE_UPDATE:
        walk_assignment(linter, node, is_used);
        break;
    case NODE_TRY:
        walk_try(linter, node, is_used);
        break;
    case NODE_LAMBDA:
        for (size_t i = 0; i + 1 < node->children.count; i++)
            walk_from(linter, child(node, i), 0);
        walk_body(linter, VECTOR_LAST(&node->children), "lambda");
        break;
    default:
        for (size_t i = 0; i < node->children.count; i++)
            walk(linter, child(node, i), takes_value(node, i, is_used));
    }
}

// A plugin's box may be held only so that it is not destroyed yet.
static bool is_held(const Linter *linter, const Node *value) {
    const Box *box = value->kind == NODE_NEW && linter->nyash->program->plugins.count > 0
                         ? ny_guess_type(linter->nyash, value->name, value->location).box
                         : NULL;
    return box && box->mir && box->mir->plugin;
}

static void warn_of_unread_locals(Linter *linter) {
    while (linter->locals.count > 0) {
        const Node *local = VECTOR_POP(&linter->locals);
        if (local->name[0] != '_' && !table_get(&linter->read_locals, TABLE_KEY(local->variable)) &&
            !is_held(linter, child(local, 0)) && linter->session->errors.count == 0)
            warn_at(linter->session, WARNING_UNUSED_VARIABLE, local->location, "'%s' is never read",
                    local->name);
    }
}

static void walk_initial(Linter *linter, const Node *value) {
    if (linter->warns)
        lint_empty_block(linter, value);
    walk(linter, value, true);
}

static void walk_functions(Linter *linter, Functions functions, bool warns) {
    VECTOR_EACH (each, &functions) {
        const Function *function = *each;
        if (!function->body || function->full)
            continue;
        linter->warns = warns && function->mir && function->mir->blocks.count > 0;
        VECTOR_EACH (parameter, &function->parameters)
            if (parameter->initial)
                walk_initial(linter, parameter->initial);
        walk_body(linter, function->body, "function");
        warn_of_unread_locals(linter);
    }
}

static bool is_warned_of(const File *file) {
    return (!file->is_standard || file->is_given) && !file->is_generated;
}

static void walk_file(Linter *linter, const File *file) {
    VECTOR_EACH (box, &file->boxes) {
        linter->box = *box;
        linter->warns = is_warned_of(file) && !file->is_imported;
        VECTOR_EACH (field, &(*box)->fields)
            if ((*field)->initial && !(*field)->has_definition)
                walk_initial(linter, (*field)->initial);
        walk_functions(linter, (*box)->methods, is_warned_of(file));
    }
    linter->box = NULL;
    walk_functions(linter, file->functions, is_warned_of(file));
}

// The files' statements share their locals.
static void walk_scripts(Linter *linter) {
    VECTOR_EACH (file, &linter->nyash->files) {
        linter->warns = linter->nyash->entry.script && is_warned_of(*file);
        walk_statements(linter, &(Node){NODE_BLOCK, .children = (*file)->statements}, false, NULL);
    }
    warn_of_unread_locals(linter);
}

SharedNames nyash_lint(Nyash *nyash, Arena *scratch, bool is_whole) {
    Linter linter = {nyash, nyash->session, scratch, .is_whole = is_whole};
    if (nyash->files.count == 0)
        return (SharedNames){0};
    VECTOR_EACH (file, &nyash->files)
        walk_file(&linter, *file);
    walk_scripts(&linter);
    lint_gather_mir(&linter);
    lint_error_kinds(&linter);
    VECTOR_EACH (file, &nyash->files) {
        if (!is_warned_of(*file))
            continue;
        lint_annotations(&linter, *file);
        lint_fields(&linter, *file);
    }
    return linter.shared_names;
}
