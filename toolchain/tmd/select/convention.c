#include "tmd/select/convention.h"

Passage next_passage(Passages *passages, LirType type) {
    const Machine *machine = passages->machine;
    const Convention *convention = &machine->convention;
    const RegisterList *lists = passages->are_results ? convention->results : convention->arguments;
    Passing passing = passages->are_results ? PASSING_BY_CLASS : convention->passing;
    size_t *taken = passages->registers_taken;
    bool is_extra = passages->fixed_count > 0 && passages->count >= passages->fixed_count;
    Bank bank = is_extra && passing != PASSING_BY_CLASS ? BANK_I64 : bank_of(type);
    if (passing == PASSING_BY_CLASS_THEN_I64 && taken[bank] >= lists[bank].count &&
        taken[BANK_I64] < lists[BANK_I64].count)
        bank = BANK_I64;

    size_t position = passing == PASSING_BY_POSITION ? passages->count : taken[bank]++;
    passages->count++;
    bool has_register = position < lists[bank].count;
    if (!has_register || passing == PASSING_BY_POSITION)
        passages->stack_words++;
    if (!has_register) {
        PlaceKind area = passages->in_callee ? PLACE_INCOMING : PLACE_OUTGOING;
        return (Passage){{area, passages->stack_words - 1}, bank};
    }
    unsigned number = lists[bank].items[position];
    if (passages->in_callee)
        number = machine->registers.items[number].inside;
    return (Passage){{PLACE_REGISTER, number}, bank};
}

uint32_t stack_words_of(const Machine *machine, const LirSignature *signature) {
    Passages arguments = {.machine = machine, .fixed_count = signature->fixed_count};
    Passages results = {.machine = machine, .are_results = true};
    VECTOR_EACH (type, &signature->parameters)
        next_passage(&arguments, *type);
    VECTOR_EACH (type, &signature->results)
        next_passage(&results, *type);
    return arguments.stack_words > results.stack_words ? arguments.stack_words
                                                       : results.stack_words;
}
