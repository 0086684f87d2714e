#include "manifest.h"

#include <deque>
#include <filesystem>
#include <toml++/toml.h>

namespace {

namespace fs = std::filesystem;
using View = toml::node_view<const toml::node>;

// A linked list that is built from its head.
template <typename Item> struct Chain {
    const Item *first = nullptr;
    Item *last = nullptr;

    void append(std::deque<Item> &storage, Item item) {
        Item *stored = &storage.emplace_back(item);
        (last ? last->next : first) = stored;
        last = stored;
    }
};

[[noreturn]] void refuse(View node, const std::string &wanted) {
    throw toml::parse_error(("expected " + wanted).c_str(), node.node()->source());
}

std::string text_of(View node) {
    if (!node.is_string() || node.ref<std::string>().find('\0') != std::string::npos)
        refuse(node, "a string");
    return node.ref<std::string>();
}

std::vector<std::string> texts_of(View node) {
    std::vector<std::string> texts;
    if (node && !node.is_array())
        refuse(node, "an array of strings");
    for (size_t i = 0; node[i]; i++)
        texts.push_back(text_of(node[i]));
    return texts;
}

uint32_t id_of(View node) {
    if (!node.is_integer() || !node.value<uint32_t>())
        refuse(node, "an id from 0 to 4294967295");
    return node.value_or(0U);
}

std::string escape_for_glob(const std::string &path) {
    std::string pattern;
    for (char byte : path) {
        if (std::string_view("*?[\\").find(byte) != std::string_view::npos)
            pattern += '\\';
        pattern += byte;
    }
    return pattern;
}

class Store : public Listing {
  public:
    explicit Store(const char *path) : Listing{} {
        try {
            folder = fs::absolute(path).parent_path();
            read(toml::parse_file(path));
        } catch (const toml::parse_error &failure) {
            toml::source_position at = failure.source().begin;
            std::string place =
                at ? ":" + std::to_string(at.line) + ":" + std::to_string(at.column) : "";
            error = keep(path + place + ": " + std::string(failure.description()));
        } catch (const std::runtime_error &failure) {
            error = keep(std::string(path) + ": " + failure.what());
        }
    }

  private:
    fs::path folder;
    std::deque<std::string> strings;
    std::deque<ListedMethod> all_methods;
    std::deque<ListedBox> all_boxes;
    std::deque<ListedPath> all_paths;
    std::deque<ListedLibrary> all_libraries;

    const char *keep(std::string_view text) {
        return strings.emplace_back(text).c_str();
    }

    const ListedMethod *read_methods(View methods) {
        Chain<ListedMethod> chain;
        if (!methods.is_table())
            return nullptr;
        for (auto &&[name, node] : *methods.as_table()) {
            View method(node);
            if (View id = method["method_id"] ? method["method_id"] : method["id"])
                chain.append(all_methods, {nullptr, keep(name.str()), id_of(id)});
        }
        return chain.first;
    }

    // Each box's table is in `owner`, under its name.
    const ListedBox *read_boxes(View names, View owner) {
        Chain<ListedBox> chain;
        for (const std::string &name : texts_of(names)) {
            View box = owner[name];
            int64_t id =
                box["type_id"] ? int64_t{id_of(box["type_id"])} : int64_t{LISTED_WITHOUT_ID};
            chain.append(all_boxes, {nullptr, keep(name), id, box["singleton"].value_or(false),
                                     read_methods(box["methods"])});
        }
        return chain.first;
    }

    // The path as given, whatever platform it was written for; then its file in each place.
    const ListedPath *list_paths(fs::path path, const std::vector<std::string> &places) {
        Chain<ListedPath> chain;
        path.replace_extension(".so");
        chain.append(all_paths, {nullptr, keep(escape_for_glob(folder / path))});
        for (const std::string &place : places) {
            fs::path pattern =
                fs::path(escape_for_glob(folder)) / place / escape_for_glob(path.filename());
            chain.append(all_paths, {nullptr, keep(pattern.native())});
        }
        return chain.first;
    }

    void read(const toml::table &root) {
        Chain<ListedLibrary> chain;
        if (const toml::table *listed = root["libraries"].as_table()) {
            std::vector<std::string> places = texts_of(root["plugin_paths"]["search_paths"]);
            for (auto &&[name, node] : *listed) {
                View library(node);
                std::string path = library["path"] ? text_of(library["path"]) : std::string(name);
                chain.append(all_libraries, {nullptr, keep(name.str()), list_paths(path, places),
                                             read_boxes(library["boxes"], library)});
            }
        } else if (View artifact = root["artifacts"]["linux"]) {
            std::string path = text_of(artifact);
            chain.append(all_libraries, {nullptr, keep(path), list_paths(path, {"."}),
                                         read_boxes(root["provides"]["boxes"], View(root))});
        } else {
            throw std::runtime_error("a manifest needs [libraries], or [artifacts] with 'linux'");
        }
        libraries = chain.first;
    }
};

} // namespace

const Listing *hakorune_read_listing(const char *path) {
    try {
        return new Store(path);
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
}

void hakorune_free_listing(const Listing *listing) {
    delete static_cast<const Store *>(listing);
}
