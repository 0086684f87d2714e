// Hakorune's binary interface, and the parts of the bridge to it.
#pragma once

#include "hakorune_plugin.h"
#include "manifest.h"
#include "tlv.h"

#define METHOD_BIRTH UINT32_C(0)
#define METHOD_FINI UINT32_MAX

enum {
    STATUS_OK = 0,
    STATUS_SHORT_BUFFER = -1,
    STATUS_BAD_METHOD = -3,
    STATUS_OUT_OF_MEMORY = -6,
    STATUS_BAD_INSTANCE = -8
};

// What a plugin exports as nyash_typebox_NAME.
typedef struct Descriptor {
    uint32_t tag;
    uint8_t version; // Some plugins leave the next byte as padding.
    uint16_t size;
    const char *name;
    uint32_t (*resolve)(const char *method);
    int32_t (*invoke)(uint32_t instance, uint32_t method, const uint8_t *arguments,
                      size_t argument_size, uint8_t *reply, size_t *reply_size);
    uint64_t capabilities;
} Descriptor;

// Where one of Hakorune's plugins departs from the rest.
typedef enum Deviation {
    TAKES_I32 = 1 << 0,         // It silently replaces an i64 by a default.
    TAKES_NO_FLOATS = 1 << 1,   // A whole float goes as an integer.
    READS_UNHEADED = 1 << 2,    // read() of the open file takes no message at all.
    CONNECTS_UNHEADED = 1 << 3, // connect() takes entries without a header.
    FAILS_WITH_STRING = 1 << 4, // A request that failed gives a string, and status 0.
    SKIPS_RECEIVER = 1 << 5,    // It drops a first argument that looks like `ItsName(...)`.
    DEPENDS_ON_ORIGIN = 1 << 6  // It points into the box that gave it out.
} Deviation;

typedef struct KnownBox {
    const char *name;
    uint32_t type_id;
    unsigned deviations;
    const char *sibling; // A box that the same library exports, if that tells it from namesakes.
} KnownBox;

typedef struct Library Library;

typedef struct BoxType {
    struct BoxType *next;
    Library *library;
    const Descriptor *descriptor;
    const ListedBox *listed; // NULL if the manifest leaves it out.
    const KnownBox *known;   // NULL unless it is one of Hakorune's own.
    unsigned deviations;
    char name[];
} BoxType;

struct Library {
    Library *next;
    hakorune_HakoruneManifest *manifest;
    const ListedLibrary *listed;
    void *handle;
    BoxType *types;
};

// One instance in a plugin. Several boxes may stand for it, and it is finalised with the last.
typedef struct Instance {
    const BoxType *type;
    TlvHandle handle;
    size_t references;
    bool was_born; // Or else its type has no birth, and so no fini.
    struct Instance *next_singleton;
} Instance;

struct hakorune_HakoruneBox {
    Instance *instance;
};

// It lasts as long as its box or any of its instances.
struct hakorune_HakoruneManifest {
    size_t references;
    const Listing *listing;
    Library *libraries; // Those loaded.
    void *instances;    // A tree of tsearch().
    Instance *singletons;
    uint8_t *reply;
    size_t reply_capacity;
};

// deviations.c: Hakorune's own boxes, ending with one that has no name.
extern const KnownBox hakorune_known_boxes[];

// library.c

// Loads a library unless it is loaded, and says in `is_new` which it was.
mir14_status hakorune_load(mir14_context *context, hakorune_HakoruneManifest *manifest,
                           const ListedLibrary *listed, Library **library, bool *is_new);
mir14_status hakorune_type_by_name(mir14_context *context, Library *library, const char *name,
                                   const BoxType **type);
mir14_status hakorune_type_by_id(mir14_context *context, Library *library, uint32_t id,
                                 const BoxType **type);
void hakorune_free_libraries(Library *libraries);

// Gives METHOD_BIRTH for a method that the type does not have.
uint32_t hakorune_method_id(const BoxType *type, const char *method);

// invoke.c

typedef struct Call {
    const BoxType *type;
    uint32_t instance;
    const char *method;
    uint32_t method_id;
    int32_t status;    // What the plugin said.
    size_t reply_size; // Of what it left in the manifest's `reply`.
} Call;

// `arguments` is an array or null. Fails only if the plugin could not be called.
mir14_status hakorune_invoke(mir14_context *context, Call *call, mir14_value arguments);

// Gives the plugin's status, counting as STATUS_OK that there was nothing to finalise.
int32_t hakorune_finalise(const Instance *instance);

// These fail with a PluginError that names the method.
mir14_status hakorune_fail_status(mir14_context *context, const Call *call);
mir14_status hakorune_fail_reply(mir14_context *context, const Call *call, const char *fault);
