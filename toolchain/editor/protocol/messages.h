// The parts of the protocol's messages. A `path` is the keys of nested members, joined by dots.
#pragma once

#include "editor/workspace/analysis.h"

#include <cJSON.h>

typedef enum ErrorCode {
    ERROR_NOT_JSON = -32700,
    ERROR_INVALID_REQUEST = -32600,
    ERROR_UNKNOWN_METHOD = -32601,
    ERROR_INVALID_PARAMETERS = -32602,
    ERROR_INTERNAL = -32603,
    ERROR_NOT_INITIALISED = -32002,
    ERROR_REQUEST_FAILED = -32803,
} ErrorCode;

// These give NULL, or false, if the member is missing or of another type.
cJSON *message_get(const cJSON *object, const char *path);
const char *message_string(const cJSON *object, const char *path);
bool message_flag(const cJSON *object, const char *path);
bool message_position(const cJSON *object, const char *path, Position *position);

// These take over `result` and `parameters`, where NULL stands for null. The `id` is copied.
cJSON *message_response(const cJSON *id, cJSON *result);
cJSON *message_error(const cJSON *id, ErrorCode code, const char *text);
cJSON *message_notification(const char *method, cJSON *parameters);

// Adds an empty object to the array, and gives it.
cJSON *message_append(cJSON *array);
// A span without a page is the start of a file.
void message_add_range(cJSON *object, const char *key, Span span);
// Adds "uri" and "range".
void message_add_location(cJSON *object, Arena *arena, const Workspace *workspace, Span span);
// Adds a TextEdit to the array.
void message_add_edit(cJSON *array, Span span, const char *text);
void message_add_markdown(cJSON *object, const char *key, const char *text);
// Adds nothing for an empty comment.
void message_add_documentation(cJSON *object, const char *comment);
