// Type ids are compiled into plugins and missing from their descriptors, and some manifests have
// them wrong or leave them out. So Hakorune's own are listed here, with their oddities.
#include "bridge.h"

const KnownBox hakorune_known_boxes[] = {
    {"ConsoleBox", 5, 0, NULL},
    {"FileBox", 6, READS_UNHEADED, NULL},
    {"CounterBox", 7, 0, NULL},
    {"ServerBox", 20, TAKES_I32, "SockConnBox"},
    {"RequestBox", 21, TAKES_I32, "SockConnBox"},
    {"ResponseBox", 22, TAKES_I32, "SockConnBox"},
    {"ClientBox", 23, TAKES_I32 | FAILS_WITH_STRING, "SockConnBox"},
    {"SockServerBox", 30, TAKES_I32, "SockConnBox"},
    {"SockConnBox", 31, TAKES_I32, "SockClientBox"},
    {"SockClientBox", 32, TAKES_I32 | CONNECTS_UNHEADED, "SockConnBox"},
    {"MathBox", 50, TAKES_NO_FLOATS, NULL},
    {"TimeBox", 51, 0, NULL},
    {"RegexBox", 52, 0, NULL},
    {"EncodingBox", 53, 0, NULL},
    {"TOMLBox", 54, SKIPS_RECEIVER, NULL},
    {"PathBox", 55, 0, NULL},
    {"JsonDocBox", 70, SKIPS_RECEIVER, "JsonNodeBox"},
    {"JsonNodeBox", 71, SKIPS_RECEIVER | DEPENDS_ON_ORIGIN, "JsonDocBox"},
    {"EguiBox", 70, 0, NULL},
    {NULL, 0, 0, NULL},
};
