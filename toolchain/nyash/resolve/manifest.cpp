#include "nyash/resolve/manifest.h"

#include <cstdio>
#include <string>
#include <toml++/toml.h>

namespace {

struct Visitor {
    void (*visit)(void *context, const char *key, const char *value);
    void *context;

    void walk(const std::string &key, const toml::node &node) const {
        if (const auto *string = node.as_string())
            visit(context, key.c_str(), string->get().c_str());
        else if (const auto *array = node.as_array())
            for (const auto &item : *array)
                walk(key, item);
        else if (const auto *table = node.as_table())
            for (const auto &[name, item] : *table)
                walk(key + (key.empty() ? "" : ".") + std::string(name.str()), item);
    }
};

} // namespace

bool toml_visit_strings(const char *text, size_t length,
                        void (*visit)(void *context, const char *key, const char *value),
                        void *context, TomlError *error) {
    toml::parse_result result = toml::parse(std::string_view(text, length));
    if (result) {
        Visitor{visit, context}.walk("", result.table());
        return true;
    }
    error->line = result.error().source().begin.line;
    error->column = result.error().source().begin.column;
    std::snprintf(error->message, sizeof error->message, "%s",
                  std::string(result.error().description()).c_str());
    return false;
}
