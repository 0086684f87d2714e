// The two boxes that programs see, and the lives of the instances behind them.
#include "bridge.h"

#include "../common/guest.h"

#include <search.h>
#include <stdlib.h>

typedef struct Reading {
    const char *path;
    const Listing *listing;
} Reading;

// toml++ recurses as deep as the manifest nests.
static void read_listing(void *data) {
    Reading *reading = data;
    reading->listing = hakorune_read_listing(reading->path);
}

mir14_status hakorune_HakoruneManifest_birth(mir14_context *context, mir14_string path,
                                             hakorune_HakoruneManifest **result) {
    Reading reading = {path.chars, NULL};
    call_as_guest(read_listing, &reading);
    const Listing *listing = reading.listing;
    *result = listing && !listing->error ? calloc(1, sizeof(hakorune_HakoruneManifest)) : NULL;
    if (*result) {
        (*result)->references = 1;
        (*result)->listing = listing;
        return MIR14_OK;
    }
    mir14_status status = listing && listing->error
                              ? mir14_fail(context, "PluginError", "%s", listing->error)
                              : mir14_fail_out_of_memory(context);
    hakorune_free_listing(listing);
    return status;
}

static int compare_instances(const void *left_item, const void *right_item) {
    const Instance *left = left_item;
    const Instance *right = right_item;
    if (left->type != right->type)
        return (uintptr_t)left->type < (uintptr_t)right->type ? -1 : 1;
    return (left->handle.instance > right->handle.instance) -
           (left->handle.instance < right->handle.instance);
}

// Adds a reference to the instance that is like `wanted`. Gives NULL if memory has run out.
static Instance *retain_instance(Instance wanted) {
    void **instances = &wanted.type->library->manifest->instances;
    Instance *fresh = malloc(sizeof(Instance));
    if (!fresh)
        return NULL;
    *fresh = wanted;
    Instance **place = tsearch(fresh, instances, compare_instances);
    Instance *instance = place ? *place : NULL;
    if (instance != fresh)
        free(fresh);
    if (instance)
        instance->references++;
    return instance;
}

// Gives the status of its fini, if it had one.
static int32_t release_instance(Instance *instance) {
    if (--instance->references > 0)
        return STATUS_OK;
    int32_t status = instance->was_born ? hakorune_finalise(instance) : STATUS_OK;
    tdelete(instance, &instance->type->library->manifest->instances, compare_instances);
    free(instance);
    return status;
}

void hakorune_HakoruneManifest_fini(hakorune_HakoruneManifest *self) {
    if (--self->references > 0)
        return;
    while (self->singletons) {
        Instance *singleton = self->singletons;
        self->singletons = singleton->next_singleton;
        release_instance(singleton);
    }
    hakorune_free_libraries(self->libraries);
    hakorune_free_listing(self->listing);
    free(self->reply);
    free(self);
}

mir14_status hakorune_HakoruneBox_fini(mir14_context *context, hakorune_HakoruneBox *self) {
    Call call = {.type = self->instance->type, .method = "fini"};
    call.status = release_instance(self->instance);
    mir14_status status =
        call.status == STATUS_OK ? MIR14_OK : hakorune_fail_status(context, &call);
    hakorune_HakoruneManifest_fini(call.type->library->manifest);
    free(self);
    return status;
}

static mir14_value new_box(mir14_context *context, Instance wanted) {
    hakorune_HakoruneBox *box = malloc(sizeof(hakorune_HakoruneBox));
    if (box && (box->instance = retain_instance(wanted))) {
        wanted.type->library->manifest->references++;
        return hakorune_new_HakoruneBox(context, box);
    }
    free(box);
    return hakorune_new_HakoruneBox(context, NULL);
}

static uint32_t type_id_of(const BoxType *type) {
    if (type->listed && type->listed->type_id != LISTED_WITHOUT_ID)
        return (uint32_t)type->listed->type_id;
    return type->known ? type->known->type_id : 0;
}

// A type without a birth, such as the console, takes any instance.
static mir14_status give_birth(mir14_context *context, const BoxType *type, mir14_value arguments,
                               Instance *born) {
    Call call = {.type = type, .method = "birth", .method_id = METHOD_BIRTH};
    mir14_status status = hakorune_invoke(context, &call, arguments);
    *born = (Instance){.type = type, .was_born = call.status == STATUS_OK};
    if (status != MIR14_OK)
        return status;
    if (!born->was_born && call.status != STATUS_BAD_METHOD)
        return hakorune_fail_status(context, &call);
    const uint8_t *reply = type->library->manifest->reply;
    const char *fault =
        born->was_born ? hakorune_tlv_decode_birth(reply, call.reply_size, &born->handle) : NULL;
    if (born->handle.type == 0)
        born->handle.type = type_id_of(type);
    return fault ? hakorune_fail_reply(context, &call, fault) : MIR14_OK;
}

// As in Hakorune, it lives from the library's loading to the end, and is never handed out.
static mir14_status make_singleton(mir14_context *context, Library *library, const char *name) {
    const BoxType *type = NULL;
    Instance born = {0};
    mir14_status status = hakorune_type_by_name(context, library, name, &type);
    if (status == MIR14_OK)
        status = give_birth(context, type, mir14_null(), &born);
    if (status != MIR14_OK)
        return status;
    born.next_singleton = library->manifest->singletons;
    Instance *singleton = retain_instance(born);
    if (!singleton)
        return mir14_fail_out_of_memory(context);
    if (singleton->references == 1)
        library->manifest->singletons = singleton;
    else
        release_instance(singleton);
    return MIR14_OK;
}

// A manifest of one library may be out of date, so that library is asked for any name.
static const ListedLibrary *find_provider(const Listing *listing, const char *name) {
    for (const ListedLibrary *library = listing->libraries; library; library = library->next) {
        for (const ListedBox *box = library->boxes; box; box = box->next) {
            if (strcmp(box->name, name) == 0)
                return library;
        }
    }
    return listing->libraries && !listing->libraries->next ? listing->libraries : NULL;
}

mir14_status hakorune_HakoruneManifest_create(mir14_context *context,
                                              hakorune_HakoruneManifest *self, mir14_string name,
                                              mir14_value arguments, mir14_value *result) {
    const ListedLibrary *listed = find_provider(self->listing, name.chars);
    if (!listed)
        return mir14_fail(context, "PluginError", "the manifest lists no box %s", name.chars);
    Library *library = NULL;
    bool is_new = false;
    mir14_status status = hakorune_load(context, self, listed, &library, &is_new);
    for (const ListedBox *box = listed->boxes; is_new && box && status == MIR14_OK; box = box->next)
        status = box->is_singleton ? make_singleton(context, library, box->name) : MIR14_OK;
    const BoxType *type = NULL;
    Instance born = {0};
    if (status == MIR14_OK)
        status = hakorune_type_by_name(context, library, name.chars, &type);
    if (status == MIR14_OK)
        status = give_birth(context, type, arguments, &born);
    if (status == MIR14_OK)
        *result = new_box(context, born);
    return status;
}

mir14_value hakorune_HakoruneManifest_boxes(mir14_context *context,
                                            hakorune_HakoruneManifest *self) {
    mir14_value names = mir14_new_map(context);
    for (const ListedLibrary *library = self->listing->libraries; library;
         library = library->next) {
        for (const ListedBox *box = library->boxes; box; box = box->next)
            mir14_set_entry(context, names, mir14_new_cstring(context, box->name), mir14_null());
    }
    return mir14_keys(context, names);
}

mir14_value hakorune_typeName(mir14_context *context, hakorune_HakoruneBox *instance) {
    return mir14_new_cstring(context, instance->instance->type->name);
}

// A type of 0 is the receiver's own.
static mir14_status adopt_handle(mir14_context *context, const Instance *receiver, TlvHandle handle,
                                 mir14_value *result) {
    Instance given = {.type = receiver->type, .handle = handle, .was_born = true};
    mir14_status status = MIR14_OK;
    if (handle.type == 0)
        given.handle.type = receiver->handle.type;
    else if (handle.type != receiver->handle.type)
        status = hakorune_type_by_id(context, receiver->type->library, handle.type, &given.type);
    if (status != MIR14_OK)
        return status;
    *result = new_box(context, given);
    if (given.type->deviations & DEPENDS_ON_ORIGIN)
        hakorune_set_HakoruneBox_origin(context, *result, mir14_self(context));
    return MIR14_OK;
}

static mir14_value plain_value(mir14_context *context, const TlvEntry *entry) {
    switch (entry->tag) {
    case TLV_BOOL:
        return mir14_bool(entry->integer);
    case TLV_I32:
    case TLV_I64:
        return mir14_int(entry->integer);
    case TLV_F32:
    case TLV_F64:
        return mir14_float(entry->real);
    case TLV_STRING:
    case TLV_BYTES:
        return mir14_new_string(context, entry->bytes, entry->length);
    default:
        return mir14_null();
    }
}

mir14_status hakorune_HakoruneBox_method_missing(mir14_context *context, hakorune_HakoruneBox *self,
                                                 mir14_string name, mir14_value arguments,
                                                 mir14_value *result) {
    const BoxType *type = self->instance->type;
    Call call = {.type = type,
                 .instance = self->instance->handle.instance,
                 .method = name.chars,
                 .method_id = hakorune_method_id(type, name.chars)};
    if (call.method_id == METHOD_BIRTH)
        return mir14_fail(context, "TypeError", "%s has no method '%s'", type->name, name.chars);
    mir14_status status = hakorune_invoke(context, &call, arguments);
    if (status != MIR14_OK || call.status != STATUS_OK)
        return status != MIR14_OK ? status : hakorune_fail_status(context, &call);
    TlvEntry entry;
    const char *fault =
        hakorune_tlv_decode(type->library->manifest->reply, call.reply_size, &entry);
    if (fault)
        return hakorune_fail_reply(context, &call, fault);
    if (entry.tag == TLV_HANDLE)
        return adopt_handle(context, self->instance, entry.handle, result);
    if (entry.tag == TLV_STRING && (type->deviations & FAILS_WITH_STRING))
        return mir14_fail(context, "PluginError", "%s.%s: %.*s", type->name, name.chars,
                          (int)entry.length, (const char *)entry.bytes);
    *result = plain_value(context, &entry);
    return MIR14_OK;
}
