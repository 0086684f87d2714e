#include "words_plugin.h"

#include <map>
#include <new>
#include <string>

struct words_Tally {
    std::map<std::string, int64_t> counts;
};

mir14_status words_bump(mir14_context *context, mir14_value counter, int64_t default_,
                        int64_t *result) {
    mir14_value value = mir14_int(default_);
    mir14_status status = mir14_send(context, counter, "add", &value, 1, &value);
    if (status == MIR14_OK)
        *result = mir14_int_of(context, value);
    return status;
}

words_Tally *words_Tally_birth(mir14_context *) {
    return new (std::nothrow) words_Tally;
}

void words_Tally_fini(words_Tally *self) {
    delete self;
}

int64_t words_Tally_count(mir14_context *context, words_Tally *self, mir14_string class_) {
    try {
        return ++self->counts[class_.chars];
    } catch (const std::bad_alloc &) {
        mir14_fail_out_of_memory(context);
        return 0;
    }
}

mir14_value words_Tally_table(mir14_context *context, words_Tally *self) {
    mir14_value table = mir14_new_map(context);
    for (const auto &entry : self->counts)
        mir14_set_entry(context, table, mir14_new_cstring(context, entry.first.c_str()),
                        mir14_int(entry.second));
    return table;
}

mir14_value words_Tally_toString(mir14_context *context, words_Tally *self) {
    return mir14_format(context, "%zu words", self->counts.size());
}

struct words_Label {};

words_Label *words_Label_birth(mir14_context *context, mir14_value source) {
    words_set_Label_source(context, mir14_self(context), source);
    return new (std::nothrow) words_Label;
}

void words_Label_fini(words_Label *self) {
    delete self;
}

mir14_status words_Label_str(mir14_context *context, words_Label *, mir14_value *result) {
    mir14_value source = words_get_Label_source(context, mir14_self(context));
    return mir14_call(context, source, nullptr, 0, result);
}
