// A C host of two libraries.
#include "check.h"
#include "first.h"
#include "listener.h"
#include "second.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static bool failed_with(first_instance *first, const char *part) {
    bool found = strstr(first_error(first), part) != NULL;
    if (!found)
        fprintf(stderr, "the error is '%s'\n", first_error(first));
    return found;
}

static void test_scalars_and_strings(first_instance *first) {
    double area = 0;
    bool truth = false;
    mir14_string text;
    CHECK(first_area(first, 1.5, 4, &area) == MIR14_OK && area == 6);
    CHECK(first_negate(first, false, &truth) == MIR14_OK && truth);
    CHECK(first_shout(first, "hi", &text) == MIR14_OK && strcmp(text.chars, "hi!") == 0);
    CHECK(first_shout(first, text.chars, &text) == MIR14_OK && strcmp(text.chars, "hi!!") == 0);
    CHECK(first_shout(first, "a longer one", &text) == MIR14_OK && text.length == 13);
    CHECK(first_nested(first, (intptr_t)first, "the call number ", &text) == MIR14_OK);
    CHECK(strcmp(text.chars, "the call number 1") == 0);
    CHECK(first_shout(first, "ignored", NULL) == MIR14_OK);
    CHECK(first_shout(first, NULL, &text) == MIR14_ERROR);
    CHECK(failed_with(first, "TypeError: shout: parameter 'text' must be string, not null"));
}

static void test_errors(first_instance *first) {
    int64_t quotient = 77;
    CHECK(first_divide(first, 1, 0, &quotient) == MIR14_ERROR && quotient == 77);
    CHECK(failed_with(first, "first.hako:18: DivisionByZero"));
    CHECK(first_divide(first, 9, 2, &quotient) == MIR14_OK && quotient == 4);
    CHECK(*first_error(first) == '\0');

    mir14_push(first_context(first), mir14_int(1), mir14_null());
    CHECK(first_divide(first, 9, 2, NULL) == MIR14_ERROR && failed_with(first, "TypeError"));
    CHECK(first_divide(first, 9, 2, NULL) == MIR14_OK);
}

static void test_values(first_instance *first) {
    mir14_context *context = first_context(first);
    mir14_value value = mir14_new_array(context);
    mir14_push(context, value, mir14_new_cstring(context, "an item of the array"));
    CHECK(first_same(first, value, &value) == MIR14_OK);
    CHECK(first_first_of(first, value, &value) == MIR14_OK);
    CHECK(strcmp(mir14_string_of(context, value).chars, "an item of the array") == 0);
    CHECK(first_first_of(first, value, NULL) == MIR14_ERROR);
    CHECK(failed_with(first, "parameter 'items' must be ArrayBox, not string"));

    int64_t sides = 0;
    CHECK(first_square(first, &value) == MIR14_OK);
    CHECK(first_sides(first, value, &sides) == MIR14_OK && sides == 4);
    CHECK(first_other(first, &value) == MIR14_OK);
    CHECK(first_sides(first, value, &sides) == MIR14_ERROR && failed_with(first, "TypeError"));

    CHECK(first_adder(first, 40, &value) == MIR14_OK);
    mir14_kept *adder = mir14_keep(context, value);
    CHECK(first_count(first, NULL) == MIR14_OK);
    value = mir14_int(2);
    CHECK(mir14_call(context, mir14_kept_value(context, adder), &value, 1, &value) == MIR14_OK);
    CHECK(mir14_int_of(context, value) == 42);
    mir14_drop(adder);
}

static void test_separate_state(void) {
    first_instance *one;
    first_instance *two;
    second_instance *second;
    int64_t count;
    mir14_string text;
    CHECK(first_create(&one) == MIR14_OK);
    CHECK(first_create(&two) == MIR14_OK);
    CHECK(second_create(&second) == MIR14_OK);
    CHECK(first_count(one, NULL) == MIR14_OK);
    CHECK(first_count(one, &count) == MIR14_OK && count == 2);
    CHECK(first_count(two, &count) == MIR14_OK && count == 1);
    CHECK(second_count(second, &count) == MIR14_OK && count == 101);
    CHECK(second_greet(second, "C", &text) == MIR14_OK && strcmp(text.chars, "hello, C") == 0);
    first_destroy(one);
    first_destroy(two);
    second_destroy(second);
}

static first_instance *listening;
static mir14_status heard;

// The second label is made where the original one was, if that has been freed.
static void relabel_twice(void) {
    first_relabel(listening, 2, NULL);
    heard = first_relabel(listening, 3, NULL);
}

static void notify_again(void) {
    first_notify(listening, NULL);
}

static void test_calls_within_calls(void) {
    mir14_string text;
    CHECK(first_create(&listening) == MIR14_OK);
    listener = relabel_twice;
    CHECK(first_relabel(listening, 1, NULL) == MIR14_OK);
    CHECK(first_label_before_extern(listening, &text) == MIR14_OK && heard == MIR14_OK);
    CHECK(strcmp(text.chars, "the label number 1") == 0);
    CHECK(first_relabel(listening, 4, NULL) == MIR14_OK);
    CHECK(first_label_before_plugin(listening, &text) == MIR14_OK && heard == MIR14_OK);
    CHECK(strcmp(text.chars, "the label number 4") == 0);
    CHECK(first_drop_notifier(listening, NULL) == MIR14_OK && heard == MIR14_ERROR);

    listener = notify_again;
    CHECK(first_notify(listening, NULL) == MIR14_STACK_EXHAUSTED);
    first_destroy(listening);
}

static void test_endings(void) {
    first_instance *first;
    CHECK(first_create(&first) == MIR14_OK);
    CHECK(first_leave(first, 5, NULL) == MIR14_EXITED && first_exit_status(first) == 5);
    CHECK(first_count(first, NULL) == MIR14_EXITED);
    first_destroy(first);

    CHECK(first_create(&first) == MIR14_OK);
    CHECK(first_depth(first, -1, NULL) == MIR14_STACK_EXHAUSTED && failed_with(first, "stack"));
    first_destroy(first);

    setenv("FIRST_MUST_FAIL", "1", 1);
    CHECK(first_create(&first) == MIR14_ERROR && failed_with(first, "SetupError: asked to fail"));
    CHECK(first_count(first, NULL) == MIR14_ERROR);
    first_destroy(first);
    first_destroy(NULL);
}

static void test_memory(void) {
    first_instance *first;
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){128 << 20, 128 << 20}) == 0);
    CHECK(first_create(&first) == MIR14_OK);
    CHECK(first_hoard(first, NULL) == MIR14_OUT_OF_MEMORY && failed_with(first, "out of memory"));
    first_destroy(first);
    test_separate_state();
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "memory") == 0) {
        test_memory();
        return 0;
    }
    struct sigaction before;
    struct sigaction after;
    first_instance *first;
    sigaction(SIGSEGV, NULL, &before);
    CHECK(first_create(&first) == MIR14_OK);
    test_scalars_and_strings(first);
    test_errors(first);
    test_values(first);
    sigaction(SIGSEGV, NULL, &after);
    CHECK(before.sa_handler == after.sa_handler);
    first_destroy(first);
    test_separate_state();
    test_calls_within_calls();
    test_endings();
    return 0;
}
