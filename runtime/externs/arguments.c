// The arguments of externs that compiled code cannot pass by itself.
#include "runtime/externs/convention.h"
#include "runtime/values/values.h"

const char *mir14_to_c_bytes(Runtime *runtime, StringWord string, char *scratch) {
    return string_c_view(runtime, string, (StringScratch *)scratch).bytes;
}

static uint64_t remaining(uint64_t registers, uint64_t taken) {
    return taken < registers ? registers - taken : 0;
}

// The caller's words fill the integer registers that are left and then the stack, and its floats
// the float registers. A callee ignores the arguments that it does not ask for.
void mir14_arrange_extras(const Value *extras, uint64_t count, uint64_t fixed_integers,
                          uint64_t fixed_floats, uint64_t *words) {
    uint64_t *floats = words + count + EXTRA_REGISTER_LIMIT;
    memset(words, 0, (count + 2 * EXTRA_REGISTER_LIMIT) * sizeof *words);
    // The other conventions pass every extra argument as an integer.
    bool is_by_class = convention.passing == PASSING_BY_CLASS;
    uint64_t free_integers =
        is_by_class ? remaining(convention.integer_registers, fixed_integers) : 0;
    uint64_t free_floats = is_by_class ? remaining(convention.float_registers, fixed_floats) : 0;
    uint64_t *stack = words + free_integers;
    for (uint64_t index = 0; index < count; index++) {
        bool is_float = extras[index].tag == TAG_FLOAT;
        if (is_float && free_floats > 0) {
            *floats++ = extras[index].payload;
            free_floats--;
        } else if (!is_float && free_integers > 0) {
            *words++ = extras[index].payload;
            free_integers--;
        } else {
            *stack++ = extras[index].payload;
        }
    }
}
