// A line that starts with `// =>` is one that mirbind must write.
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// => const FLAGS = 17
#define FLAGS (1 << 4 | 1)
// => const ALL_BITS = -1
#define ALL_BITS UINT64_MAX
// => const HIGH_BIT = 2147483648
#define HIGH_BIT 0x80000000U
// => const RATIO = 0.5
#define RATIO 0.5F
// => const TITLE = "a \"b\"\n"
#define TITLE "a \"b\"\n"
// => const FAILED = -1
#define FAILED ((void *)-1)
// => //   WITH_NUL: a macro that is no constant
#define WITH_NUL "a\0b"
// => //   WIDE: a macro that is no constant
#define WIDE L"a"
// => //   PRECISE: a macro that is no constant
#define PRECISE 0.1L
// => //   HERE: a macro that is no constant
#define HERE __LINE__
// => //   OPENING: a macro that is no constant
#define OPENING do {
// => //   CHANGING: a macro that is no constant
#define CHANGING (counter + 1)
// => //   ADDRESS: a macro that is no constant
#define ADDRESS (&counter)
// => //   TWICE: a function-like macro
#define TWICE(x) (2 * (x))
// => //   counter: a variable
extern int counter;

// => const BELOW = -2
// => const NEXT = -1
// => const Level = "i32"
typedef enum {
    BELOW = -2,
    NEXT,
#define NEXT NEXT
} Level;

// => const Point = "{ x: f32 @0, y: f64 @8 } size 16 align 8"
typedef struct {
    float x;
    double y;
} Point;

// => const struct_packed = "{ tag: u8 @0, wide: i64 @1, last: i16 @9 } size 11 align 1"
struct __attribute__((packed)) packed {
    uint8_t tag;
    int64_t wide;
    int16_t last;
};

// => //   struct_shape.flag: a bit-field
// => //   struct_shape.exact: the type 'long double'
struct shape {
    bool is_open;
    unsigned flag : 3;
    unsigned : 2;
    char name[5];
    union {
        int16_t grid[2][3];
        struct {
            const char *label;
            void (*on_change)(struct shape *, double);
        };
    };
    long double exact;
    Point corners[2];
    __attribute__((aligned(64))) Level level;
    int rest[];
};

// => extern kinds(i8, u16, i64, u64, bool, f32, i32): f64
double kinds(signed char, unsigned short, long, size_t, bool, float, Level);
// => extern pointers(cstring, ptr, bytes, bytes, ptr, ptr, cstring): ptr
char *pointers(const char *, char *, const void *, const uint8_t[], const Point *, int[4],
               const char[]);
typedef const char *Handle;
// => extern reopen(bytes): ptr
Handle reopen(Handle);
// => extern visit(func(ptr, u64): bool, ptr, ...): cstring
const char *visit(bool (*)(const char *, size_t), void (*)(Point), ...);
// => extern moved(): i32 as moved_v2
// => extern old_name(): i32 as moved_v2
int moved(void) __asm__("moved_v2");
#define old_name moved
// => //   by_value: it takes a structure by value
void by_value(Point);
// => //   gives_value: it returns a structure by value
Point gives_value(void);
// => //   with_list: it takes a va_list
void with_list(const char *, va_list);
// => //   exact: it returns the type 'long double'
long double exact(void);
// => //   unknown: it has no prototype
int unknown();
// => //   local: it is static
static inline int local(void) {
    return 1;
}
