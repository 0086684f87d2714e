#include <version.h>

#define SUMMARY GREETING "!"
#define NEXT_VERSION (VERSION + STEP)

typedef enum {
    OFF,
    ON
} Switch;

// No library defines it.
void never_called(void);
