// Headers, between a program's maps and libcurl. Their names are ASCII in every locale.
#include "client.h"

#include "../common/buffer.h"
#include "../common/c_locale.h"

#include <ctype.h>

size_t http_token_length(const char *text) {
    size_t length = 0;
    while (text[length] != '\0' && (isalnum_l((unsigned char)text[length], c_locale()) ||
                                    strchr("!#$%&'*+-.^_`|~", text[length])))
        length++;
    return length;
}

// libcurl sends headers as they are, so a line break in one would start another. No message shows
// a value, or what follows a name, since that may be a password.
static mir14_status list_header(mir14_context *context, mir14_value key, mir14_value item,
                                struct curl_slist **list) {
    if (mir14_kind_of(context, key) != MIR14_STRING || mir14_kind_of(context, item) != MIR14_STRING)
        return mir14_fail(context, "TypeError", "a header's name and value must be strings");
    mir14_bytes name = mir14_bytes_of(context, key);
    mir14_bytes value = mir14_bytes_of(context, item);
    const char *name_text = (const char *)name.data;
    const char *value_text = (const char *)value.data;
    size_t valid = http_token_length(name_text);
    if (valid == 0 || valid < name.length)
        return mir14_fail(context, "ValueError", "'%.*s%s' is not a header's name", (int)valid,
                          name_text, valid < name.length ? "..." : "");
    if (strcspn(value_text, "\r\n") < value.length)
        return mir14_fail(context, "ValueError", "the header %s holds a line break or a NUL",
                          name_text);
    // To libcurl, "Name:" removes a header and "Name;" sends an empty one.
    bool is_blank = strspn(value_text, " \t\v\f") == value.length;
    mir14_value line = is_blank ? mir14_format(context, "%s;", name_text)
                                : mir14_format(context, "%s: %s", name_text, value_text);
    struct curl_slist *longer = curl_slist_append(*list, mir14_string_of(context, line).chars);
    if (!longer)
        return mir14_fail_out_of_memory(context);
    *list = longer;
    return MIR14_OK;
}

mir14_status http_list_headers(mir14_context *context, mir14_value map, struct curl_slist **list) {
    if (mir14_is_null(map))
        return MIR14_OK;
    mir14_value keys = mir14_keys(context, map);
    mir14_status status = MIR14_OK;
    for (size_t i = 0; i < mir14_length(context, keys) && status == MIR14_OK; i++) {
        mir14_value key = mir14_get_item(context, keys, i);
        status = list_header(context, key, mir14_get_entry(context, map, key), list);
    }
    return status;
}

const char *http_listed_header(const struct curl_slist *list, const char *name) {
    size_t length = strlen(name);
    for (; list; list = list->next) {
        if (http_token_length(list->data) == length && curl_strnequal(list->data, name, length))
            return list->data + length + 1 + strspn(list->data + length + 1, " \t");
    }
    return NULL;
}

static mir14_value lower_case(mir14_context *context, const char *text) {
    Buffer lowered = {0};
    for (; *text != '\0'; text++)
        buffer_append(&lowered, &(char){(char)tolower_l((unsigned char)*text, c_locale())}, 1);
    return buffer_finish(context, &lowered);
}

// The values of a repeated header are joined, as RFC 9110 allows for all but Set-Cookie.
static void collect_header(mir14_context *context, mir14_value headers,
                           const struct curl_header *header) {
    mir14_value key = lower_case(context, header->name);
    mir14_value earlier = mir14_get_entry(context, headers, key);
    // libcurl leaves the line's end in a value that is empty.
    int length = (int)strcspn(header->value, "\r\n");
    const char *separator = curl_strequal(header->name, "set-cookie") ? "\n" : ", ";
    mir14_value value =
        mir14_is_null(earlier)
            ? mir14_new_string(context, header->value, (size_t)length)
            : mir14_format(context, "%s%s%.*s", mir14_string_of(context, earlier).chars, separator,
                           length, header->value);
    mir14_set_entry(context, headers, key, value);
}

mir14_value http_response_headers(mir14_context *context, CURL *curl,
                                  const size_t *decoded_length) {
    mir14_value headers = mir14_new_map(context);
    struct curl_header *header = NULL;
    while ((header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header))) {
        size_t scope = mir14_open_scope(context);
        if (decoded_length && curl_strequal(header->name, "content-length"))
            mir14_set_entry(context, headers, lower_case(context, header->name),
                            mir14_format(context, "%zu", *decoded_length));
        else if (!decoded_length || !curl_strequal(header->name, "content-encoding"))
            collect_header(context, headers, header);
        mir14_close_scope(context, scope);
    }
    return headers;
}
