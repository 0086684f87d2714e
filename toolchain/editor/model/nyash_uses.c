// The names in the bodies of Nyash functions. The order in which a name's meanings are tried is
// that of nyash/lower.
#include "editor/model/members.h"
#include "editor/model/nyash_paths.h"
#include "editor/workspace/brackets.h"

typedef struct Walker {
    Index *index;
    Nyash *nyash;
    const Box *box; // Whose method or initialiser is walked, or NULL.
} Walker;

typedef enum Role {
    ROLE_VALUE,
    ROLE_PATTERN,
    ROLE_PARENT,
} Role;

// A node, and the one that it is the first child of, or NULL.
typedef struct Visit {
    const Walker *walker;
    const Node *node;
    const Node *parent;
    Role role;
} Visit;

static const Type *type_of(const Walker *walker, const void *syntax) {
    return type_of_syntax(walker->index->inferred, syntax);
}

// The target of an assignment has the type of what it is given.
static const Type *type_of_use(const Walker *walker, const Node *node, const Node *parent) {
    return type_of(walker, parent && parent->kind == NODE_ASSIGN ? child(parent, 1) : node);
}

static Mention *mention_node(const Walker *walker, const Node *node, Symbol *meaning) {
    Index *index = walker->index;
    return mention(index, span_of_name(index, node->location, node->name), node->name, meaning);
}

// Variables.

static Symbol *variable_symbol(const Walker *walker, const Variable *variable, SymbolKind kind) {
    Index *index = walker->index;
    Symbol *symbol = symbol_of_entity(index, variable);
    if (symbol)
        return symbol;
    // A loop's variable has the place of its `for`.
    SourceRange range = {.start = variable->location};
    range_of_word(variable->location, variable->name, &range);
    Span span = span_of_name(index, range.start, variable->name);
    symbol = declare(index, (Symbol){kind, variable->name, NULL, range.start, span,
                                     .keyword = kind == SYMBOL_PARAMETER ? "parameter"
                                                : variable->is_constant  ? "const"
                                                                         : "local",
                                     .type = type_of(walker, variable)});
    tie_entity(index, variable, symbol);
    return symbol;
}

// A variable that only ever holds one lambda shows its parameters.
static void index_declaration(const Walker *walker, const Node *node) {
    Symbol *symbol = variable_symbol(walker, node->variable, SYMBOL_VARIABLE);
    symbol->annotation = node->type;
    mention_node(walker, node, symbol);
    if (node->kind != NODE_LOCAL || child(node, 0)->kind != NODE_LAMBDA ||
        node->variable->is_assigned)
        return;
    VECTOR_EACH (parameter, &child(node, 0)->children)
        if ((*parameter)->kind == NODE_NAME)
            VECTOR_PUSH(walker->index->arena, &symbol->parameters,
                        (SymbolParameter){(*parameter)->name,
                                          .type = type_of(walker, (*parameter)->variable)});
}

// A bare name.

static Symbol *find_callee(const Walker *walker, const Node *name, size_t count) {
    Index *index = walker->index;
    const Function *own = walker->box ? ny_choose_method(walker->box, name->name, count) : NULL;
    if (own && own->body && ny_accepts_arguments(own, count) && !string_equal(name->name, "print"))
        return symbol_declared_at(index, own->location);
    const Function *function = ny_find_function(walker->nyash, name->name, name->location);
    if (function)
        return symbol_of_function(index, function, count);
    Symbol *built_in = builtin_function(index, name->name);
    Boxes owners = boxes_with(&walker->nyash->static_methods, name->name);
    if (built_in && !(owners.count == 1 && is_reflection(name->name)))
        return built_in;
    if (!own && owners.count == 1)
        own = ny_choose_method(owners.items[0], name->name, count);
    return own ? symbol_declared_at(index, own->location) : NULL;
}

static Symbol *find_name(const Walker *walker, const Node *node, const Node *parent) {
    Index *index = walker->index;
    Nyash *nyash = walker->nyash;
    if (node->variable)
        return variable_symbol(walker, node->variable, SYMBOL_VARIABLE);
    const Box *global = ny_look_up(nyash, &nyash->globals, node->name, node->location);
    if (global)
        return symbol_of_box(index, global);
    if (parent && parent->kind == NODE_CALL)
        return find_callee(walker, node, parent->children.count - 1);
    Symbol *qualifier = find_qualifier(index, node->name, node->location);
    bool is_receiver = parent && (parent->kind == NODE_FIELD || parent->kind == NODE_METHOD);
    const Function *function = ny_find_function(nyash, node->name, node->location);
    if (function && !(qualifier && is_receiver))
        return symbol_declared_at(index, function->location);
    return qualifier ? qualifier : builtin_function(index, node->name);
}

static const char *string_argument(const Node *call, size_t position) {
    const Node *argument = position < call->children.count ? child(call, position) : NULL;
    return argument && argument->kind == NODE_LITERAL &&
                   argument->literal.kind == MIR_OPERAND_STRING
               ? argument->literal.string.bytes
               : NULL;
}

// In `x.is("Box")` and `isType(x, "Box")`.
static void index_type_test(const Walker *walker, const Node *call, size_t position) {
    const char *type = string_argument(call, position);
    if (type && call->children.count == position + 1)
        mention_path(walker->index, type, child(call, position)->location);
}

static void index_name(const Walker *walker, const Node *node, const Node *parent) {
    Index *index = walker->index;
    Symbol *meaning = find_name(walker, node, parent);
    Span span = span_of_name(index, node->location, node->name);
    Mention *name = mention(index, span, node->name, meaning);
    if (!name)
        return;
    name->node = node;
    name->box = symbol_of_box(index, walker->box);
    add_type(index, name, type_of_use(walker, node, parent));
    if (!parent || parent->kind != NODE_CALL || parent->children.count < 2)
        return;
    if (string_equal(node->name, "isType") || string_equal(node->name, "asType"))
        index_type_test(walker, parent, 2);
    if (meaning && !meaning->span.page)
        note_reflection(index, span, node->name,
                        widest_type_of_syntax(index->inferred, child(parent, 1)),
                        string_argument(parent, 2));
}

// Members.

// What `a.b.name` means if `a` is no value; or NULL.
static Symbol *find_qualified(const Walker *walker, const Node *node, size_t count) {
    Index *index = walker->index;
    Nyash *nyash = walker->nyash;
    const char *prefix = ny_dotted_name(nyash, child(node, 0));
    if (!prefix)
        return NULL;
    const char *path = string_format(index->arena, "%s.%s", prefix, node->name);
    const Box *whole = count == NO_ARGUMENTS ? ny_find_box(nyash, path, "", node->location) : NULL;
    if (whole)
        return symbol_of_box(index, whole);
    const Function *function = ny_find_function(nyash, path, node->location);
    if (function)
        return symbol_of_function(index, function, count == NO_ARGUMENTS ? 0 : count);
    const Symbol *box =
        symbol_of_box(index, ny_find_box(nyash, prefix, node->name, node->location));
    Symbol *member = box ? member_of_box(box, node->name, count) : NULL;
    return member ? member
                  : symbol_of_box(index, ny_find_aliased_global(nyash, path, node->location));
}

// Of a variable. Nothing enforces an annotation, so it counts only where inference knows nothing.
static const Symbol *annotated_box(const Walker *walker, const Node *name) {
    const Symbol *variable = symbol_of_entity(walker->index, name->variable);
    if (!variable || !variable->annotation)
        return NULL;
    return symbol_of_box(walker->index,
                         ny_find_type(walker->nyash, variable->annotation, name->location).box);
}

// `me` is of its own box even where no call reaches it.
static Receivers find_receivers(const Walker *walker, const Node *node) {
    Index *index = walker->index;
    const Node *receiver = child(node, 0);
    const Box *box =
        receiver->kind == NODE_ME ? walker->box : ny_named_box(walker->nyash, receiver, node->name);
    const Symbol *symbol = symbol_of_box(index, box);
    bool is_known = symbol && (receiver->kind != NODE_ME || !box->has_children ||
                               member_of_box(symbol, node->name, NO_ARGUMENTS));
    if (is_known)
        return receivers_of_box(index, symbol);
    Receivers receivers =
        receivers_of(index->arena, widest_type_of_syntax(index->inferred, receiver));
    const Symbol *annotated =
        receivers.items[0].builtin == BUILTIN_ANY ? annotated_box(walker, receiver) : NULL;
    if (annotated)
        return receivers_of_box(index, annotated);
    if (symbol)
        VECTOR_PUSH(index->arena, &receivers, receivers_of_box(index, symbol).items[0]);
    return receivers;
}

// Whether a member or key and its value are written as one `x`, for `x: x`.
static bool is_short(const Node *key, const Node *value) {
    return value->location.line == key->location.line &&
           value->location.column == key->location.column;
}

static void index_record_members(const Walker *walker, Nodes members, const Mention *record) {
    Index *index = walker->index;
    VECTOR_EACH (each, &members) {
        const Node *member = *each;
        Span span = span_of_name(index, member->location, member->name);
        Mention *field = is_short(member, child(member, 0))
                             ? mention_apart(index, span, member->name, SPELLING_SHORT_FIELD)
                             : mention(index, span, member->name, NULL);
        VECTOR_EACH (box, &record->meanings)
            add_meaning(index, field, member_of_box(*box, member->name, NO_ARGUMENTS));
    }
}

static void index_member(const Walker *walker, const Node *node, const Node *parent) {
    Index *index = walker->index;
    size_t count = node->kind == NODE_METHOD ? node->children.count - 1 : NO_ARGUMENTS;
    Mention *member = mention_node(walker, node, NULL);
    if (!member || (member->is_declaration && member->meanings.items[0]->kind != SYMBOL_FIELD))
        return;
    add_meaning(index, member, find_qualified(walker, node, count));
    member->receivers = find_receivers(walker, node);
    if (member->meanings.count == 0 || member->is_declaration)
        resolve_member(index, member, member->receivers, count);
    add_type(index, member, type_of_use(walker, node, parent));
    if (node->kind == NODE_RECORD)
        index_record_members(walker, children_from(node, 1), member);
    if (string_equal(node->name, "is") || string_equal(node->name, "as"))
        index_type_test(walker, node, 1);
}

// Patterns.

static void index_pattern(const Walker *walker, const Node *node) {
    Index *index = walker->index;
    if (node->variable) {
        Mention *name =
            mention_node(walker, node, variable_symbol(walker, node->variable, SYMBOL_VARIABLE));
        add_type(index, name, type_of(walker, node->variable));
    } else if (node->kind == NODE_LITERAL && node->name) { // A constant, which has been replaced.
        mention_node(walker, node,
                     symbol_of_box(index, ny_look_up(walker->nyash, &walker->nyash->globals,
                                                     node->name, node->location)));
    } else if (node->name && node->kind != NODE_MEMBER) {
        bool is_qualified = strpbrk(node->name, ".:") != NULL;
        Boxes variants = is_qualified ? (Boxes){0} : ny_find_variants(walker->nyash, node);
        Mention *type = variants.count > 0 ? mention_node(walker, node, NULL)
                                           : mention_path(index, node->name, node->location);
        VECTOR_EACH (variant, &variants)
            add_meaning(index, type, symbol_of_box(index, *variant));
        if (type && node->kind == PATTERN_RECORD)
            index_record_members(walker, node->children, type);
    }
}

// The walk.

static void index_value(const Walker *walker, const Node *node, const Node *parent) {
    Index *index = walker->index;
    switch (node->kind) {
    case NODE_NAME:
        index_name(walker, node, parent);
        break;
    case NODE_FIELD:
    case NODE_METHOD:
    case NODE_RECORD:
        index_member(walker, node, parent);
        break;
    case NODE_ME:
        add_type(index, mention(index, span_of_name(index, node->location, "me"), "me", NULL),
                 type_of(walker, node));
        break;
    case NODE_NEW:
        mention_path(index, node->name, node->location);
        break;
    case NODE_BUILTIN:
        mention_node(walker, node, builtin_function(index, node->name));
        break;
    case NODE_LAMBDA:
        VECTOR_EACH (parameter, &node->children)
            if ((*parameter)->variable)
                variable_symbol(walker, (*parameter)->variable, SYMBOL_PARAMETER)->annotation =
                    (*parameter)->type;
        break;
    default:
        if (node->variable)
            index_declaration(walker, node);
    }
}

static void index_node(void *data) {
    const Visit *visit = data;
    if (visit->role == ROLE_PATTERN)
        index_pattern(visit->walker, visit->node);
    else if (visit->role == ROLE_PARENT)
        mention_path(visit->walker->index, visit->node->name, visit->node->location);
    else
        index_value(visit->walker, visit->node, visit->parent);
}

static void mark_short_variable(const Walker *walker, const Node *member) {
    Mention *variable =
        mention_of_span(walker->index, span_of_name(walker->index, member->location, member->name));
    if (variable)
        variable->spelling = SPELLING_SHORT_VARIABLE;
}

static void walk(const Walker *walker, const Node *node, const Node *parent, Role role) {
    if (!node)
        return;
    session_try(walker->nyash->session, index_node, &(Visit){walker, node, parent, role});
    bool starts_with_pattern = node->kind == NODE_ARM || node->kind == NODE_CATCH;
    for (size_t i = 0; i < node->children.count; i++)
        walk(walker, child(node, i), i == 0 ? node : NULL,
             i == 0 && starts_with_pattern ? ROLE_PATTERN : role);
    if (role == ROLE_PATTERN && node->kind == NODE_MEMBER && is_short(node, child(node, 0)))
        mark_short_variable(walker, node);
    if (node->kind == PATTERN_MAP)
        for (size_t i = 1; i < node->children.count; i += 2)
            if (is_short(child(node, i - 1), child(node, i)))
                mark_short_variable(walker, child(node, i));
}

// What has not been lowered has not been bound either.

typedef struct Binding {
    Nyash *nyash;
    Function *function;
    const Field *field;
} Binding;

static void bind(void *data) {
    const Binding *binding = data;
    if (binding->function)
        ny_bind_function(binding->nyash, binding->function);
    else
        ny_bind_initialiser(binding->nyash, binding->field);
}

static void index_function(const Walker *walker, Function *function) {
    if (!function->body || function->full)
        return;
    if (!function->mir || function->mir->blocks.count == 0)
        session_try(walker->nyash->session, bind, &(Binding){walker->nyash, function, NULL});
    VECTOR_EACH (parameter, &function->parameters) {
        if (parameter->variable)
            variable_symbol(walker, parameter->variable, SYMBOL_PARAMETER)->annotation =
                parameter->type;
        walk(walker, parameter->initial, NULL, ROLE_VALUE);
    }
    walk(walker, function->body, NULL, ROLE_VALUE);
}

static void index_box(Walker walker, const Box *box) {
    if (box->enumeration) // The compiler has made up all of a variant's code.
        return;
    VECTOR_EACH (parent, &box->parent_names)
        session_try(walker.nyash->session, index_node,
                    &(Visit){&walker, *parent, NULL, ROLE_PARENT});
    walker.box = box->kind == BOX_GLOBAL ? NULL : box;
    VECTOR_EACH (field, &box->fields)
        if ((*field)->initial && !(*field)->has_definition) {
            session_try(walker.nyash->session, bind, &(Binding){walker.nyash, NULL, *field});
            walk(&walker, (*field)->initial, NULL, ROLE_VALUE);
        }
    VECTOR_EACH (method, &box->methods)
        index_function(&walker, *method);
}

static void index_statements(const Walker *walker, const File *file) {
    if (!walker->nyash->entry.script || !walker->index->analysis->checked.loaded.program) {
        Node block = {NODE_BLOCK, .children = file->statements};
        session_try(walker->nyash->session, bind,
                    &(Binding){walker->nyash, &(Function){.name = "main", .body = &block}, NULL});
    }
    VECTOR_EACH (statement, &file->statements)
        walk(walker, *statement, NULL, ROLE_VALUE);
}

void index_nyash_file(Index *index, File *file) {
    Walker walker = {index, index->analysis->checked.loaded.nyash, NULL};
    VECTOR_EACH (box, &file->boxes)
        index_box(walker, *box);
    VECTOR_EACH (function, &file->functions)
        index_function(&walker, *function);
    index_statements(&walker, file);
}
