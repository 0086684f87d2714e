#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>

static const CountedField pair_fields[] = {
    {offsetof(Pair, first), 0},
    {offsetof(Pair, second), offsetof(Pair, second_tag)},
};

#define PAIR_FIELDS .counted_fields = pair_fields, .counted_field_count = 2

static const Class classes[] = {
    {.name = "Pair", .size = sizeof(Pair), .may_be_in_cycle = true, PAIR_FIELDS},
    {.name = "Acyclic", .size = sizeof(Pair), PAIR_FIELDS},
    {.name = "Large", .size = LARGE_PAIR_SIZE, .may_be_in_cycle = true, PAIR_FIELDS},
    {.name = "Static", .size = sizeof(Pair), .static_offset = RUNTIME_GLOBALS_OFFSET, PAIR_FIELDS},
};

static const SiteRange site_ranges[] = {{0, 5, 0}, {15, 20, 256}};

const Program fixture_program = {
    .version = MIR14_RUNTIME_VERSION,
    .classes = classes,
    .class_count = sizeof classes / sizeof *classes,
    .instance_size = RUNTIME_GLOBALS_OFFSET + sizeof(Pair),
    .collect_cycles = mir14_collect_cycles,
    .site_ranges = site_ranges,
    .site_names = "fail\0inner.mir\0main\0outer.mir",
};

void check(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
        _Exit(1);
    }
}

Runtime *runtime_new(void) {
    Runtime *runtime = calloc(1, fixture_program.instance_size);
    CHECK(runtime);
    return runtime;
}

static void start_and_test(Runtime *runtime, void *context) {
    void (**test)(Runtime *) = context;
    mir14_start(runtime, &fixture_program);
    (*test)(runtime);
}

void run_test(void (*test)(Runtime *)) {
    Runtime *runtime = runtime_new();
    CHECK(mir14_guard(runtime, start_and_test, &test));
    CHECK(!runtime->error);
    CHECK(mir14_stop(runtime) == 0);
    free(runtime);
}

Value pair_of_class(Runtime *runtime, uint64_t class_id, Value first, Value second) {
    Pair *pair = (Pair *)object_new(runtime, class_id, runtime_class(runtime, class_id)->size);
    pair->first = first.payload;
    pair_set_second(value_box(pair), second);
    return value_box(pair);
}

Value pair_new(Runtime *runtime, Value first, Value second) {
    return pair_of_class(runtime, CLASS_PAIR, first, second);
}

void pair_set_second(Value pair, Value second) {
    ((Pair *)value_as_object(pair))->second = second.payload;
    ((Pair *)value_as_object(pair))->second_tag = (uint8_t)second.tag;
}

void abandon_in_cycle(Runtime *runtime, Value content) {
    Value pair = pair_new(runtime, content, value_null());
    pair_set_second(pair, pair);
}

uint64_t random_word(void) {
    static uint64_t state = 0x1234567;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

uint64_t random_below(uint64_t limit) {
    return (random_word() >> 16) % limit;
}

bool text_is(Runtime *runtime, StringWord string, const char *text) {
    StringScratch scratch;
    StringView view = string_c_view(runtime, string, &scratch);
    bool is_equal = view.length == strlen(text) && strcmp(view.bytes, text) == 0;
    if (!is_equal) {
        fprintf(stderr, "expected \"%s\", found \"%s\"\n", text, view.bytes);
    }
    string_release(runtime, string);
    return is_equal;
}
