// What a TOML manifest says, in either of Hakorune's two layouts, as lists that C can walk.
#ifndef HAKORUNE_MANIFEST_H
#define HAKORUNE_MANIFEST_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LISTED_WITHOUT_ID = -1
};

typedef struct ListedMethod {
    const struct ListedMethod *next;
    const char *name;
    uint32_t id;
} ListedMethod;

typedef struct ListedBox {
    const struct ListedBox *next;
    const char *name;
    int64_t type_id; // Or LISTED_WITHOUT_ID.
    int is_singleton;
    const ListedMethod *methods; // In order of name.
} ListedBox;

typedef struct ListedPath {
    const struct ListedPath *next;
    const char *pattern; // For glob(). Absolute.
} ListedPath;

typedef struct ListedLibrary {
    const struct ListedLibrary *next;
    const char *name;
    const ListedPath *paths; // Where to look for it, in order.
    const ListedBox *boxes;
} ListedLibrary;

typedef struct Listing {
    const ListedLibrary *libraries; // In order of name.
    const char *error;              // NULL if the manifest is good.
} Listing;

// Gives NULL if memory has run out. The listing owns all that it points to.
const Listing *hakorune_read_listing(const char *path);
void hakorune_free_listing(const Listing *listing);

#ifdef __cplusplus
}
#endif

#endif
