// The fields and methods that a type's values have, as their author knows them.
#include "check/checker.h"

// The compiler's own names have a colon.
static void add(const Checker *checker, MemberList *members, Member member) {
    if (!strchr(member.name, ':'))
        VECTOR_PUSH(checker->arena, members, member);
}

static void add_all(const Checker *checker, MemberList *members, const MemberList *added) {
    VECTOR_EACH (member, added)
        add(checker, members, *member);
}

static void add_declared(const Checker *checker, MemberList *members, const MirBox *box) {
    const MemberList *written = table_get(&checker->declarations.by_box, TABLE_KEY(box));
    if (written) {
        add_all(checker, members, written);
        return;
    }
    VECTOR_EACH (method, &box->methods)
        for (size_t count = mir_required_arguments(*method);
             count <= (*method)->parameters.count && !mir_is_plugin_birth(*method); count++)
            add(checker, members, (Member){(*method)->method_name, .argument_count = count - 1});
    for (size_t i = 0; i < box->own_fields.count && !box->plugin; i++)
        add(checker, members, (Member){box->own_fields.items[i], .is_field = true});
    if (box->plugin)
        add(checker, members, (Member){.name = "fini"});
}

static void add_built_in(const Checker *checker, MemberList *members, BuiltinKind receiver) {
    for (size_t i = 0; i < builtin_count; i++)
        if (builtins[i].receiver == receiver)
            add(checker, members,
                (Member){builtins[i].name, false, builtins[i].parameter_count, &builtins[i]});
    if (receiver == BUILTIN_ARRAY)
        add_all(checker, members, &checker->declarations.of_arrays);
    else if (receiver == BUILTIN_MAP)
        add_all(checker, members, &checker->declarations.of_maps);
    else if (receiver == BUILTIN_SHOWN)
        add_all(checker, members, &checker->declarations.of_every_value);
}

static void add_keys(const Checker *checker, MemberList *members, const Type *maps) {
    VECTOR_EACH (map, &maps->shapes)
        VECTOR_EACH (key, &(*map)->keys)
            if (table_get(&checker->stored, key->name))
                add(checker, members,
                    (Member){string_copy(checker->arena, key->name.bytes, key->name.length),
                             .is_field = true});
}

MemberList all_members(const Checker *checker) {
    MemberList members = {0};
    VECTOR_EACH (box, &checker->program->boxes)
        add_declared(checker, &members, *box);
    for (BuiltinKind receiver = BUILTIN_BOOL; receiver <= BUILTIN_SHOWN; receiver++)
        add_built_in(checker, &members, receiver);
    return members;
}

MemberList members_of_type(const Checker *checker, const Type *type) {
    if (is_opaque(type))
        return checker->members;
    MemberList members = {0};
    VECTOR_EACH (each, type_cases(checker->typed->types, type)) {
        const MirBox *box = (*each)->shapes.count > 0 ? (*each)->shapes.items[0]->box : NULL;
        for (size_t i = 0; box && i < box->lineage.count; i++)
            add_declared(checker, &members, box->lineage.items[i]);
        add_built_in(checker, &members, builtin_receiver(*each));
        add_keys(checker, &members, *each);
    }
    add_built_in(checker, &members, BUILTIN_SHOWN);
    return members;
}

Suggestion suggest_member(MemberList members, const char *name, bool is_field) {
    Suggestion suggestion = {.wanted = name};
    VECTOR_EACH (member, &members)
        if (member->is_field == is_field && !string_equal(member->name, "birth"))
            suggestion_consider(&suggestion, member->name);
    return suggestion;
}
