// Large strings that share buffers: their contents, the bytes that they copy, and what they keep.
#include "runtime/values/slices.h"

#include "fixture.h"

#include <stdlib.h>

// A string, and a private copy of what it must hold.
typedef struct Tracked {
    StringWord string;
    char *bytes;
    size_t length;
    const char *given_to_c; // NULL unless it is a long string that C has seen.
} Tracked;

static Tracked track(StringWord string, const char *head, size_t head_length, const Tracked *tail) {
    size_t length = head_length + (tail ? tail->length : 0);
    Tracked tracked = {string, calloc(length + 1, 1), length, NULL};
    CHECK(tracked.bytes);
    memcpy(tracked.bytes, head, head_length);
    memcpy(tracked.bytes + head_length, tail ? tail->bytes : "", length - head_length);
    return tracked;
}

static Tracked random_text(Runtime *runtime, size_t limit) {
    char bytes[600];
    size_t length = random_below(limit);
    for (size_t index = 0; index < length; index++) {
        bytes[index] = (char)random_below(4);
    }
    return track(mir14_string_new(runtime, bytes, length), bytes, length, NULL);
}

static void untrack(Runtime *runtime, Tracked tracked) {
    string_release(runtime, tracked.string);
    free(tracked.bytes);
}

static const StringBuffer *buffer_of(StringWord string) {
    bool is_slice = !string_is_short(string) && string_is_slice(string_as_long(string));
    return is_slice ? ((const StringSlice *)string_as_long(string))->buffer : NULL;
}

static void check_tracked(const Tracked *tracked) {
    StringScratch scratch;
    StringView view = string_view(tracked->string, &scratch);
    CHECK(view.length == tracked->length && memcmp(view.bytes, tracked->bytes, view.length) == 0);
    CHECK(!tracked->given_to_c || (view.bytes == tracked->given_to_c && !view.bytes[view.length]));
    CHECK(!buffer_of(tracked->string) ||
          buffer_of(tracked->string)->capacity < 4 * view.length + 8);
}

static Tracked derive(Runtime *runtime, Tracked *base, const Tracked *other) {
    size_t start = random_below(2) ? 0 : random_below(base->length + 1);
    size_t end = base->length - (random_below(2) ? 0 : random_below(base->length - start + 1));
    switch (base->length > 5000 ? 0 : random_below(6)) {
    case 0:
        return track(mir14_string_substring(runtime, base->string, (int64_t)start, (int64_t)end),
                     base->bytes + start, end - start, NULL);
    case 1:
    case 2:
        return track(mir14_string_join(runtime, other->string, base->string), other->bytes,
                     other->length, base);
    case 3:
        return track(mir14_string_join(runtime, base->string, other->string), base->bytes,
                     base->length, other);
    default:
        break;
    }
    Tracked appended = track(mir14_string_append(runtime, base->string, other->string), base->bytes,
                             base->length, other);
    base->string = string_retain(appended.string);
    free(base->bytes);
    *base = track(base->string, appended.bytes, appended.length, NULL);
    return appended;
}

static void test_no_operation_changes_another_string(Runtime *runtime) {
    enum {
        COUNT = 5
    };
    Tracked pool[COUNT];
    for (size_t index = 0; index < COUNT; index++) {
        pool[index] = random_text(runtime, 600);
    }
    for (int round = 0; round < 200000; round++) {
        Tracked *base = &pool[random_below(COUNT)];
        Tracked piece = random_text(runtime, random_below(20) ? 12 : 600);
        Tracked made = derive(runtime, base, random_below(10) ? &piece : &pool[round % COUNT]);
        if (random_below(20) == 0 && !string_is_short(made.string)) {
            made.given_to_c = string_c_view(runtime, made.string, NULL).bytes;
        }
        Tracked *replaced = random_below(3) ? base : &pool[random_below(COUNT)];
        untrack(runtime, piece);
        untrack(runtime, *replaced);
        *replaced = made;
        for (size_t index = 0; index < COUNT; index++) {
            check_tracked(&pool[index]);
        }
    }
    for (size_t index = 0; index < COUNT; index++) {
        untrack(runtime, pool[index]);
    }
}

// Each step borrows the string, as when a field or an element still holds it.
typedef StringWord (*Step)(Runtime *runtime, StringWord string);

static const StringWord piece = 1 | 3 << 1 | 'a' << 8 | 'b' << 16 | 'c' << 24;

static StringWord append(Runtime *runtime, StringWord string) {
    return mir14_string_join(runtime, string, piece);
}

static StringWord prepend(Runtime *runtime, StringWord string) {
    return mir14_string_join(runtime, piece, string);
}

static StringWord wrap(Runtime *runtime, StringWord string) {
    return mir14_string_append(runtime, prepend(runtime, string), piece);
}

static StringWord append_after_a_trial(Runtime *runtime, StringWord string) {
    string_release(runtime, append(runtime, string));
    return append(runtime, string);
}

static StringWord drop_front(Runtime *runtime, StringWord string) {
    return mir14_string_rest(runtime, string, 3);
}

static StringWord drop_back(Runtime *runtime, StringWord string) {
    return mir14_string_substring(runtime, string, 0, (int64_t)string_length(string) - 3);
}

static StringWord rotate(Runtime *runtime, StringWord string) {
    return mir14_string_append(runtime, drop_front(runtime, string), piece);
}

enum {
    STEP_COUNT = 30000,
    TEXT_LENGTH = 3 * STEP_COUNT,
};

// Counts a string as copied whenever its buffer is not that of the one before.
static void check_linear(Runtime *runtime, Step step, int64_t first_pieces) {
    StringWord string = mir14_string_repeat(runtime, piece, first_pieces);
    size_t copied = 0;
    for (int round = 0; round < STEP_COUNT; round++) {
        const StringBuffer *before = buffer_of(string);
        StringWord next = step(runtime, string);
        copied += buffer_of(next) != before ? string_length(next) : 0;
        string_release(runtime, string);
        string = next;
    }
    CHECK(copied < 8 * (size_t)TEXT_LENGTH);
    string_release(runtime, string);
}

static void test_loops_are_linear(Runtime *runtime) {
    check_linear(runtime, append, 0);
    check_linear(runtime, prepend, 0);
    check_linear(runtime, wrap, 0);
    check_linear(runtime, append_after_a_trial, 0);
    check_linear(runtime, drop_front, STEP_COUNT);
    check_linear(runtime, drop_back, STEP_COUNT);
    check_linear(runtime, rotate, 1000);
}

// Replaces a few bytes near one end, while the old string is still held.
static Tracked edit(Runtime *runtime, const Tracked *base) {
    size_t cut = random_below(8);
    Tracked typed = random_text(runtime, 10);
    bool is_at_end = random_below(2);
    size_t start = is_at_end ? 0 : cut;
    size_t length = base->length - cut;
    Tracked kept = track(
        mir14_string_substring(runtime, base->string, (int64_t)start, (int64_t)(start + length)),
        base->bytes + start, length, NULL);
    const Tracked *left = is_at_end ? &kept : &typed;
    const Tracked *right = is_at_end ? &typed : &kept;
    Tracked edited = track(mir14_string_join(runtime, left->string, right->string), left->bytes,
                           left->length, right);
    untrack(runtime, kept);
    untrack(runtime, typed);
    return edited;
}

static Tracked long_text(Runtime *runtime) {
    StringWord string = mir14_string_repeat(runtime, piece, 600);
    return track(string, string_as_long(string)->bytes, string_length(string), NULL);
}

// The buffers that a string uses in turn are counted whenever one is not among the last two.
static void test_edits_take_turns_in_two_buffers(Runtime *runtime) {
    Tracked text = long_text(runtime);
    const StringBuffer *earlier = NULL;
    int buffer_count = 0;
    for (int round = 0; round < 5000; round++) {
        Tracked edited = edit(runtime, &text);
        check_tracked(&text);
        check_tracked(&edited);
        if (buffer_of(edited.string) != buffer_of(text.string)) {
            buffer_count += buffer_of(edited.string) != earlier;
            earlier = buffer_of(text.string);
            CHECK(round < 100 || earlier->twin == buffer_of(edited.string));
        }
        untrack(runtime, text);
        text = edited;
    }
    CHECK(buffer_count < 30);
    untrack(runtime, text);
}

static void test_edits_change_no_older_string(Runtime *runtime) {
    Tracked pool[] = {long_text(runtime), long_text(runtime)};
    for (int round = 0; round < 40000; round++) {
        Tracked *base = &pool[random_below(10) == 0];
        Tracked typed = random_text(runtime, 12);
        Tracked made = base->length < 1100 ? long_text(runtime)
                       : random_below(4)   ? edit(runtime, base)
                                           : derive(runtime, base, &typed);
        if (random_below(50) == 0 && !string_is_short(made.string)) {
            made.given_to_c = string_c_view(runtime, made.string, NULL).bytes;
        }
        check_tracked(&pool[0]);
        check_tracked(&pool[1]);
        Tracked *replaced = random_below(20) ? base : &pool[1];
        untrack(runtime, typed);
        untrack(runtime, *replaced);
        *replaced = made;
    }
    untrack(runtime, pool[0]);
    untrack(runtime, pool[1]);
}

static void test_every_rest_of_a_text(Runtime *runtime) {
    StringWord text = mir14_string_repeat(runtime, piece, STEP_COUNT);
    StringWord previous = string_retain(text);
    int buffer_count = 0;
    for (int64_t start = 0; start < TEXT_LENGTH; start++) {
        StringWord rest = mir14_string_rest(runtime, text, start);
        CHECK(mir14_string_byte_at(runtime, rest, 0).payload == (uint64_t)('a' + start % 3));
        buffer_count += buffer_of(rest) != buffer_of(previous);
        string_release(runtime, previous);
        previous = rest;
    }
    CHECK(buffer_count < 10);
    string_release(runtime, text);
}

static void test_small_results_share_and_waste_nothing(Runtime *runtime) {
    StringWord text = mir14_string_repeat(runtime, piece, STEP_COUNT);
    StringWord part = mir14_string_substring(runtime, text, 100, 1100);
    CHECK(buffer_of(part)->capacity < 1020);
    StringWord once = append(runtime, part);
    CHECK(buffer_of(once)->capacity < 1020);
    string_release(runtime, once);
    string_release(runtime, part);
    string_release(runtime, text);
}

int main(void) {
    run_test(test_no_operation_changes_another_string);
    run_test(test_loops_are_linear);
    run_test(test_edits_take_turns_in_two_buffers);
    run_test(test_edits_change_no_older_string);
    run_test(test_every_rest_of_a_text);
    run_test(test_small_results_share_and_waste_nothing);
}
