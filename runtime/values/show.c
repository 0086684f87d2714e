// The text of values.
//
// A toString method may change or drop any container that is being shown. So those are kept on a
// stack that holds them, each with a position that is checked again at every step. The stack is on
// the heap, so nesting has no limit.
#include "runtime/values/draft.h"
#include "runtime/values/record.h"
#include "runtime/values/values.h"

typedef struct Frame {
    Object *container;
    uint64_t cursor;
    Value pending; // A map's value, while its key is shown.
    bool has_pending;
} Frame;

typedef struct Writer {
    Runtime *runtime;
    struct Writer *outer; // The one that has called the toString method in which this began.
    StringWord text;
    Frame *frames;
    uint64_t depth;
    uint64_t capacity;
} Writer;

static bool is_container(const Runtime *runtime, Value value) {
    return value_has_class(value, CLASS_ARRAY) || value_has_class(value, CLASS_MAP) ||
           value_is_record(runtime, value);
}

// Returns the result of a box's toString method, or raises a TypeError if it is not a string.
static StringWord checked_text(Runtime *runtime, const Object *box, Value text) {
    if (!runtime->error && text.tag == TAG_STRING) {
        return text.payload;
    }
    if (!runtime->error) {
        mir14_raise(runtime, "TypeError", "the text of %s must be a string, not %s",
                    mir14_name_of_type(runtime, value_box(box)), mir14_name_of_type(runtime, text));
        value_release(runtime, text);
    }
    return EMPTY_STRING;
}

static StringWord box_text(Runtime *runtime, Object *box) {
    if (box->class_id == CLASS_WEAK) {
        bool is_alive = ((const WeakReference *)box)->target;
        return string_from_c(runtime, is_alive ? "WeakRef(alive)" : "WeakRef(dead)");
    }
    if (box->class_id == CLASS_ERROR) {
        const ErrorBox *error = (const ErrorBox *)box;
        mir14_settle_error(runtime, value_box(box));
        StringWord kind =
            mir14_string_join(runtime, error->kind.payload, string_from_c(runtime, ": "));
        return mir14_string_append(runtime, kind, error->message.payload);
    }
    Value text;
    if (value_is_plugin_box(value_box(box)) &&
        runtime->plugin_hooks->call_text_method((PluginBox *)box, &text)) {
        return checked_text(runtime, box, text);
    }
    if (box->class_id >= CLASS_FIRST_OF_PROGRAM) {
        const Class *class = runtime_class(runtime, box->class_id);
        if (class->kind == CLASS_KIND_CLOSURE) {
            return mir14_string_format(runtime, "<func %s>", class->name);
        }
        if (class->entry) {
            runtime->text_method_depth++;
            text = class->entry(runtime, box, NULL);
            runtime->text_method_depth--;
            return checked_text(runtime, box, text);
        }
    }
    return mir14_string_format(runtime, "%s()", mir14_name_of_type(runtime, value_box(box)));
}

// Returns the text of anything but an array or a map, or the empty string after an error.
static StringWord plain_text(Runtime *runtime, Value value) {
    switch (value.tag) {
    case TAG_NULL:
        return string_from_c(runtime, "null");
    case TAG_BOOL:
        return string_from_c(runtime, value.payload ? "true" : "false");
    case TAG_INT:
        return mir14_string_from_int(runtime, value_as_int(value));
    case TAG_FLOAT:
        return mir14_string_from_float(runtime, value_as_float(value));
    case TAG_STRING:
        return string_retain(value.payload);
    default:
        return box_text(runtime, value_as_object(value));
    }
}

static StringWord append_plain(Runtime *runtime, StringWord left, Value value) {
    StringWord text = value.tag == TAG_INT ? mir14_string_from_int(runtime, value_as_int(value))
                                           : plain_text(runtime, value);
    left = mir14_string_append(runtime, left, text);
    string_release(runtime, text);
    return left;
}

static void put(Writer *writer, const char *text) {
    writer->text = mir14_string_append_bytes(writer->runtime, writer->text, text, strlen(text));
}

static void open_container(Writer *writer, Object *container) {
    bool is_array = container->class_id == CLASS_ARRAY;
    if (container->flags & OBJECT_BEING_SHOWN) {
        put(writer, is_array ? "[...]" : "{...}");
        return;
    }
    if (writer->depth == writer->capacity) {
        writer->capacity = 2 * writer->capacity + 4;
        writer->frames =
            mir14_block_resize(writer->runtime, writer->frames, writer->capacity * sizeof(Frame));
    }
    container->count++;
    container->flags |= OBJECT_BEING_SHOWN;
    writer->frames[writer->depth++] = (Frame){.container = container};
    put(writer, is_array ? "[" : "{");
}

static void close_container(Writer *writer) {
    Frame frame = writer->frames[--writer->depth];
    put(writer, frame.container->class_id == CLASS_ARRAY ? "]" : "}");
    frame.container->flags &= (uint16_t)~OBJECT_BEING_SHOWN;
    if (frame.has_pending) {
        value_release(writer->runtime, frame.pending);
    }
    object_release(writer->runtime, frame.container);
}

static bool next_entry(Runtime *runtime, Frame *frame, Value *key) {
    if (frame->container->class_id == CLASS_MAP) {
        return mir14_map_next((const Map *)frame->container, &frame->cursor, key, &frame->pending);
    }
    const RecordClass *class = runtime_class(runtime, frame->container->class_id)->record;
    return class->next(runtime, frame->container, &frame->cursor, key, &frame->pending);
}

// Takes the next thing to show in a container, and writes what goes before it.
static bool take_next(Writer *writer, Frame *frame, Value *next) {
    if (frame->has_pending) {
        frame->has_pending = false;
        *next = frame->pending;
        put(writer, ": ");
        return true;
    }
    bool is_first = frame->cursor == 0;
    if (frame->container->class_id == CLASS_ARRAY) {
        const Array *array = array_finish(writer->runtime, (Array *)frame->container);
        if (frame->cursor >= array->length) {
            return false;
        }
        *next = array_at(array, frame->cursor++);
    } else {
        if (!next_entry(writer->runtime, frame, next)) {
            return false;
        }
        value_retain(frame->pending);
        frame->has_pending = true;
    }
    value_retain(*next);
    put(writer, is_first ? "" : ", ");
    return true;
}

static StringWord append_container(Runtime *runtime, StringWord left, Object *container) {
    Writer writer = {.runtime = runtime, .outer = runtime->writer, .text = left};
    runtime->writer = &writer;
    open_container(&writer, container);
    while (writer.depth) {
        Value next;
        if (runtime->error || !take_next(&writer, &writer.frames[writer.depth - 1], &next)) {
            close_container(&writer);
            continue;
        }
        if (is_container(runtime, next)) {
            open_container(&writer, value_as_object(next));
        } else {
            writer.text = append_plain(runtime, writer.text, next);
        }
        value_release(runtime, next);
    }
    runtime->writer = writer.outer;
    mir14_block_free(runtime, writer.frames);
    return writer.text;
}

static void toggle_marks(const Writer *writer) {
    for (; writer; writer = writer->outer) {
        for (uint64_t index = 0; index < writer->depth; index++) {
            writer->frames[index].container->flags ^= OBJECT_BEING_SHOWN;
        }
    }
}

Writer *mir14_exchange_writer(Runtime *runtime, Writer *writer) {
    Writer *previous = runtime->writer;
    toggle_marks(previous);
    toggle_marks(writer);
    runtime->writer = writer;
    return previous;
}

StringWord mir14_string_append_value(Runtime *runtime, StringWord left, Value value) {
    return is_container(runtime, value) ? append_container(runtime, left, value_as_object(value))
                                        : append_plain(runtime, left, value);
}

static StringWord unless_failed(Runtime *runtime, StringWord text) {
    if (runtime->error) {
        string_release(runtime, text);
        return 0;
    }
    return text;
}

StringWord mir14_to_string(Runtime *runtime, Value value) {
    if (value.tag != TAG_BOX) {
        return plain_text(runtime, value);
    }
    return unless_failed(runtime, mir14_string_append_value(runtime, EMPTY_STRING, value));
}

StringWord mir14_array_join(Runtime *runtime, Array *array, StringWord separator) {
    StringWord text = EMPTY_STRING;
    for (uint64_t index = 0; index < array->length && !runtime->error; index++) {
        Value element = array_at(array, index);
        if (index && separator != EMPTY_STRING) {
            text = mir14_string_append(runtime, text, separator);
        }
        if (element.tag == TAG_STRING) {
            text = mir14_string_append(runtime, text, element.payload);
            continue;
        }
        // Its toString method could take it out of the array.
        text = mir14_string_append_value(runtime, text, value_retain(element));
        value_release(runtime, element);
    }
    return unless_failed(runtime, text);
}

StringWord mir14_type_name(Runtime *runtime, Value value) {
    return string_from_c(runtime, mir14_name_of_type(runtime, value));
}
