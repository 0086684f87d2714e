#include "runtime/io/streams.h"
#include "runtime/values/draft.h"
#include "runtime/values/values.h"

#include <inttypes.h>
#include <string.h>

const char *mir14_name_of_type(const Runtime *runtime, Value value) {
    static const char *const tag_names[] = {"null", "bool", "int", "float", "string"};
    static const char *const class_names[CLASS_FIRST_OF_PROGRAM] = {
        [CLASS_ARRAY] = "ArrayBox", [CLASS_MAP] = "MapBox",     [CLASS_WEAK] = "WeakRef",
        [CLASS_ERROR] = "ErrorBox", [CLASS_FIBER] = "FiberBox",
    };
    if (value.tag != TAG_BOX) {
        return tag_names[value.tag];
    }
    const Object *object = value_as_object(value);
    if (value_is_plugin_box(value)) {
        return ((const PluginBox *)object)->name;
    }
    if (object->class_id < CLASS_FIRST_OF_PROGRAM) {
        return class_names[object->class_id];
    }
    const Class *class = runtime_class(runtime, object->class_id);
    return class->kind == CLASS_KIND_CLOSURE ? "func" : class->name;
}

void mir14_error_throw(Runtime *runtime, Object *error) {
    Object *replaced = runtime->error;
    runtime->error = error;
    if (replaced) {
        object_release(runtime, replaced);
    }
}

// Takes over the references to `kind`, `message` and `value`.
static void throw_new(Runtime *runtime, StringWord kind, Value message, Value value) {
    ErrorBox *error = (ErrorBox *)object_new(runtime, CLASS_ERROR, sizeof *error);
    // Member by member, as a compound literal would first clear the whole box with a slow loop.
    error->kind = value_string(kind);
    error->message = message;
    error->value = value;
    error->stack.frame_count = 0;
    error->stack.dropped_calls = 0;
    error->stack.latest_site = 0;
    error->stack.is_raised_again = false;
    mir14_error_throw(runtime, &error->header);
}

void mir14_raise(Runtime *runtime, const char *kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    StringWord message = mir14_string_format_list(runtime, format, arguments);
    va_end(arguments);
    throw_new(runtime, string_from_c(runtime, kind), value_string(message), value_null());
}

// The value's text, or its type's name if making that fails. A toString() that raises its own box
// finds it marked, and so does not start again.
static StringWord message_for(Runtime *runtime, Value value) {
    Object *box = value.tag == TAG_BOX ? value_as_object(value) : NULL;
    if (box && (box->flags & OBJECT_BEING_RAISED)) {
        return mir14_type_name(runtime, value);
    }
    Object *pending = runtime->error;
    runtime->error = NULL;
    if (box) {
        box->flags |= OBJECT_BEING_RAISED;
    }
    StringWord text = mir14_to_string(runtime, value);
    if (box) {
        box->flags &= (uint16_t)~OBJECT_BEING_RAISED;
    }
    if (runtime->error) {
        object_release(runtime, mir14_error_catch(runtime));
        text = mir14_type_name(runtime, value);
    }
    runtime->error = pending;
    return text;
}

void mir14_settle_error(Runtime *runtime, Value error) {
    ErrorBox *box = value_has_class(error, CLASS_ERROR) ? (ErrorBox *)value_as_object(error) : NULL;
    if (box && box->message.tag == TAG_NULL) {
        box->message = value_string(message_for(runtime, box->value));
    }
}

// "Error", as a short string.
static const StringWord plain_kind =
    1 | 5 << 1 | 'E' << 8 | 'r' << 16 | 'r' << 24 | (StringWord)'o' << 32 | (StringWord)'r' << 40;

static void raise_with(Runtime *runtime, Value value, bool makes_message) {
    if (value_has_class(value, CLASS_ERROR)) {
        ((ErrorBox *)value_as_object(value))->stack.is_raised_again = true;
        mir14_error_throw(runtime, value_as_object(value_retain(value)));
        return;
    }
    Value message = makes_message ? value_string(message_for(runtime, value)) : value_null();
    throw_new(runtime, plain_kind, message, value_retain(value));
}

void mir14_raise_value(Runtime *runtime, Value value) {
    raise_with(runtime, value, value.tag == TAG_BOX);
}

void mir14_raise_unshown(Runtime *runtime, Value value) {
    raise_with(runtime, value, false);
}

void mir14_raise_kind(Runtime *runtime, StringWord kind, StringWord message) {
    throw_new(runtime, string_retain(kind), value_string(string_retain(message)), value_null());
}

void mir14_raise_type(Runtime *runtime, const char *expected, Value found) {
    mir14_raise(runtime, "TypeError", "expected %s, found %s", expected,
                mir14_name_of_type(runtime, found));
}

void mir14_raise_argument(Runtime *runtime, const char *callee, uint64_t position,
                          const char *expected, Value found) {
    const char *type = mir14_name_of_type(runtime, found);
    // The program called the library, and knows nothing of the primitives beneath it.
    if (strncmp(callee, "std_", strlen("std_")) == 0)
        mir14_raise(runtime, "TypeError", "expected %s, found %s", expected, type);
    else
        mir14_raise(runtime, "TypeError", "argument %" PRIu64 " of %s: expected %s, found %s",
                    position, callee, expected, type);
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

void mir14_raise_no_method_hinted(Runtime *runtime, Value receiver, const char *name,
                                  uint64_t count, const char *hint) {
    mir14_raise(runtime, "TypeError", "%s has no method '%s' that takes %" PRIu64 " argument%s%s%s",
                mir14_name_of_type(runtime, receiver), name, count, plural(count),
                *hint ? "; " : "", hint);
}

void mir14_raise_no_method(Runtime *runtime, Value receiver, const char *name, uint64_t count) {
    mir14_raise_no_method_hinted(runtime, receiver, name, count, "");
}

void mir14_raise_no_field_hinted(Runtime *runtime, Value receiver, const char *name,
                                 const char *hint) {
    mir14_raise(runtime, "TypeError", "%s has no field '%s'%s%s",
                mir14_name_of_type(runtime, receiver), name, *hint ? "; " : "", hint);
}

void mir14_raise_no_field(Runtime *runtime, Value receiver, const char *name) {
    mir14_raise_no_field_hinted(runtime, receiver, name, "");
}

void mir14_no_field(Runtime *runtime, Value receiver, StringWord name) {
    StringScratch scratch;
    mir14_raise_no_field(runtime, receiver, string_c_view(runtime, name, &scratch).bytes);
}

void mir14_no_method(Runtime *runtime, Value receiver, StringWord name, int64_t count) {
    StringScratch scratch;
    mir14_raise_no_method(runtime, receiver, string_c_view(runtime, name, &scratch).bytes,
                          (uint64_t)count);
}

void mir14_raise_not_callable(Runtime *runtime, Value callee, uint64_t count) {
    if (!value_is_closure(runtime, callee)) {
        mir14_raise(runtime, "TypeError", "cannot call %s", mir14_name_of_type(runtime, callee));
        return;
    }
    const Class *class = runtime_class(runtime, value_as_object(callee)->class_id);
    if (!class->arities)
        mir14_raise(runtime, "TypeError", "%s takes %" PRIu64 " argument%s, but was given %" PRIu64,
                    class->name, class->arity, plural(class->arity), count);
    else if (count < class->arities[0] || count > class->arity)
        mir14_raise(runtime, "TypeError",
                    "%s takes %" PRIu64 " to %" PRIu64 " arguments, but was given %" PRIu64,
                    class->name, class->arities[0], class->arity, count);
    else
        mir14_raise(runtime, "TypeError", "no overload of %s takes %" PRIu64 " argument%s",
                    class->name, count, plural(count));
}

Object *mir14_error_catch(Runtime *runtime) {
    Object *error = runtime->error;
    runtime->error = NULL;
    foreign_finish_doomed(runtime);
    return error;
}

// Consumes the string.
__attribute__((cold)) static void report_string(Runtime *runtime, StringWord string,
                                                bool ends_line) {
    StringScratch scratch;
    StringView view = string_view(string, &scratch);
    (void)mir14_stream_write(runtime, stderr, view.bytes, view.length, ends_line);
    string_release(runtime, string);
}

void mir14_error_report(Runtime *runtime) {
    Object *error = runtime->error;
    report_string(runtime, mir14_error_describe(runtime, error), true);
    report_string(runtime, mir14_error_stack(runtime, error), false);
}

StringWord mir14_error_kind(UNUSED Runtime *runtime, Object *error) {
    return string_retain(((const ErrorBox *)error)->kind.payload);
}

StringWord mir14_error_message(Runtime *runtime, Object *error) {
    mir14_settle_error(runtime, value_box(error));
    return string_retain(((const ErrorBox *)error)->message.payload);
}

Value mir14_error_value(UNUSED Runtime *runtime, Object *error) {
    return value_retain(((const ErrorBox *)error)->value);
}
