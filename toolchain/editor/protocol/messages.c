#include "editor/protocol/messages.h"

static cJSON *find_member(const cJSON *object, Text key) {
    for (cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item; item = item->next)
        if (text_equal(text_of(item->string), key))
            return item;
    return NULL;
}

cJSON *message_get(const cJSON *object, const char *path) {
    size_t length = strcspn(path, ".");
    cJSON *member = find_member(object, (Text){path, length});
    return path[length] ? message_get(member, path + length + 1) : member;
}

const char *message_string(const cJSON *object, const char *path) {
    return cJSON_GetStringValue(message_get(object, path));
}

bool message_flag(const cJSON *object, const char *path) {
    return cJSON_IsTrue(message_get(object, path));
}

static bool read_count(const cJSON *number, uint32_t *count) {
    if (!cJSON_IsNumber(number) || number->valueint < 0)
        return false;
    *count = (uint32_t)number->valueint;
    return true;
}

bool message_position(const cJSON *object, const char *path, Position *position) {
    const cJSON *member = message_get(object, path);
    return read_count(message_get(member, "line"), &position->line) &&
           read_count(message_get(member, "character"), &position->character);
}

static cJSON *new_message(const char *key, cJSON *value) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "jsonrpc", "2.0");
    cJSON_AddItemToObject(message, key, value ? value : cJSON_CreateNull());
    return message;
}

cJSON *message_response(const cJSON *id, cJSON *result) {
    cJSON *message = new_message("id", cJSON_Duplicate(id, false));
    cJSON_AddItemToObject(message, "result", result ? result : cJSON_CreateNull());
    return message;
}

cJSON *message_error(const cJSON *id, ErrorCode code, const char *text) {
    cJSON *message = new_message("id", cJSON_Duplicate(id, false));
    cJSON *error = cJSON_AddObjectToObject(message, "error");
    cJSON_AddNumberToObject(error, "code", code);
    cJSON_AddStringToObject(error, "message", text);
    return message;
}

cJSON *message_notification(const char *method, cJSON *parameters) {
    cJSON *message = new_message("params", parameters);
    cJSON_AddStringToObject(message, "method", method);
    return message;
}

cJSON *message_append(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_position(cJSON *range, const char *key, const Page *page, size_t offset) {
    Position position = page ? lines_position(&page->lines, offset) : (Position){0};
    cJSON *object = cJSON_AddObjectToObject(range, key);
    cJSON_AddNumberToObject(object, "line", position.line);
    cJSON_AddNumberToObject(object, "character", position.character);
}

void message_add_range(cJSON *object, const char *key, Span span) {
    cJSON *range = cJSON_AddObjectToObject(object, key);
    add_position(range, "start", span.page, span.start);
    add_position(range, "end", span.page, span.end);
}

void message_add_location(cJSON *object, Arena *arena, const Workspace *workspace, Span span) {
    cJSON_AddStringToObject(object, "uri", workspace_uri(arena, workspace, span.page->path));
    message_add_range(object, "range", span);
}

void message_add_edit(cJSON *array, Span span, const char *text) {
    cJSON *edit = message_append(array);
    message_add_range(edit, "range", span);
    cJSON_AddStringToObject(edit, "newText", text);
}

void message_add_markdown(cJSON *object, const char *key, const char *text) {
    cJSON *content = cJSON_AddObjectToObject(object, key);
    cJSON_AddStringToObject(content, "kind", "markdown");
    cJSON_AddStringToObject(content, "value", text);
}

void message_add_documentation(cJSON *object, const char *comment) {
    if (*comment)
        message_add_markdown(object, "documentation", comment);
}
