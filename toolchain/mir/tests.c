#include "mir/tests.h"

#include "mir/writer.h"

#include <ctype.h>
#include <string.h>

// A front end names a function's lambdas after it, as in `testSum:fn1`.
static bool names_helper(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon && isalpha((unsigned char)colon[1]) &&
           isdigit((unsigned char)name[strlen(name) - 1]);
}

bool mir_names_test(const char *name) {
    return strncmp(name, "test", strlen("test")) == 0 && !names_helper(name);
}

static bool is_test(const MirFunction *function) {
    if (function->kind != MIR_FUNCTION_DEFINED || function->is_constant)
        return false;
    if (!function->owner)
        return mir_names_test(function->name) && function->parameters.count == 0;
    return function->owner->is_static && mir_names_test(function->method_name) &&
           function->parameters.count == 1;
}

MirTests mir_find_tests(const MirProgram *program) {
    Session *session = program->session;
    MirTests tests = {0};
    Table names = {0};
    VECTOR_EACH (each, &program->functions) {
        MirFunction *function = *each;
        if (!is_test(function))
            continue;
        if (table_get(&names, text_of(function->name)))
            fail_at(session, function->location, "two tests are named '%s'", function->name);
        table_set(session->arena, &names, text_of(function->name), function);
        VECTOR_PUSH(session->arena, &tests, function);
    }
    return tests;
}

static MirOperand text(const char *string) {
    return mir_string(text_of(string));
}

static void write_raise(MirWriter *writer, const char *kind, MirOperand message, MirBlock *next) {
    mir_write_builtin(writer, "raise", MIR_OPERANDS(text(kind), message));
    mir_write_return(writer, mir_null(), next);
}

static void write_jump(MirWriter *writer, MirBlock *target) {
    mir_write(writer, MIR_JUMP, MIR_FORM_NONE, (MirOperands){0})->edges[0].target = target;
}

static void write_test(MirWriter *writer, MirFunction *test) {
    Arena *arena = writer->program->session->arena;
    MirInstruction *call = mir_write(writer, MIR_CALL, MIR_CALL_FUNCTION, (MirOperands){0});
    call->name = test->name;
    call->function = test;
    if (test->owner) {
        MirOperand receiver = mir_static(test->owner->name);
        receiver.box = test->owner;
        mir_add_operand(writer->program, call, receiver);
    }
    MirBlock *passed =
        mir_write_when_equal(writer, mir_write_result(writer, call), mir_bool(false));
    write_raise(writer, "AssertionError",
                text(string_format(arena, "%s returned false", test->name)), passed);
    mir_write_builtin(writer, "print",
                      MIR_OPERANDS(text(string_format(arena, "ok %s", test->name))));
}

// Takes the first of the names, or returns if there is none.
static MirOperand write_next_name(MirWriter *writer, MirOperand names) {
    MirOperand count = mir_write_send(writer, "length", MIR_OPERANDS(names));
    mir_write_return(writer, mir_null(), mir_write_when_equal(writer, count, mir_int(0)));
    return mir_write_send(writer, "remove", MIR_OPERANDS(names, mir_int(0)));
}

static MirFunction *write_runner(MirProgram *program, MirTests tests) {
    MirInstruction place = {.location = tests.items[0]->location};
    MirWriter writer = mir_write_function(program, NULL, "(tests)", 1, &place);
    MirOperand names = mir_register(writer.function->parameters.items[0].reg);
    MirOperand count = mir_write_send(&writer, "length", MIR_OPERANDS(names));
    MirBlock *loop = mir_write_when_equal(&writer, count, mir_int(0));
    VECTOR_EACH (test, &tests)
        mir_write_send(&writer, "push", MIR_OPERANDS(names, text((*test)->name)));
    write_jump(&writer, loop);

    writer.block = loop;
    MirOperand name = write_next_name(&writer, names);
    VECTOR_EACH (test, &tests) {
        writer.place.location = (*test)->location;
        MirBlock *other = mir_write_when_equal(&writer, name, text((*test)->name));
        write_test(&writer, *test);
        write_jump(&writer, loop);
        writer.block = other;
    }
    writer.place = place;
    MirInstruction *join =
        mir_write(&writer, MIR_BINOP, MIR_FORM_NONE, MIR_OPERANDS(text("no test is named "), name));
    join->operation = OPERATOR_ADD;
    write_raise(&writer, "ValueError", mir_write_result(&writer, join), NULL);
    return writer.function;
}

void mir_settle_tests(MirProgram *program, MirTesting testing) {
    if (testing == MIR_TESTS_NEVER || (testing == MIR_TESTS_WITHOUT_MAIN && program->main))
        return;
    MirTests tests = mir_find_tests(program);
    if (tests.count > 0)
        program->main = write_runner(program, tests);
    else if (testing == MIR_TESTS_ALWAYS)
        fail_at(program->session, (Location){program->session->sources.items[0], 1, 1},
                "the program has no tests: functions without parameters whose names start with "
                "'test'");
}
