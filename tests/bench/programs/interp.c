// Stresses dispatch over values of mixed types: a stack machine with integers, strings, booleans
// and pairs.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIZE 2000000

typedef enum {
    BOOLEAN,
    INTEGER,
    STRING,
    PAIR
} Tag;

// Strings and pairs are reference counted.
typedef struct {
    int refs;
} Object;

typedef struct {
    Tag tag;
    union {
        long long number;
        Object *object;
    };
} Value;

typedef struct {
    Object base;
    int length;
    char text[];
} String;
typedef struct {
    Object base;
    Value head, tail;
} Pair;

typedef enum {
    LOAD,
    PUSH,
    STORE,
    ADD,
    MOD,
    MUL,
    LESS,
    EQUAL,
    UNLESS,
    JUMP,
    LENGTH,
    CONS,
    HEAD,
    TAIL,
    HALT
} Op;

typedef struct {
    Op op;
    Value arg;
} Instruction;

static Value boolean(bool b) {
    return (Value){BOOLEAN, {b}};
}
static Value integer(long long n) {
    return (Value){INTEGER, {n}};
}
static String *as_string(Value v) {
    return (String *)v.object;
}
static Pair *as_pair(Value v) {
    return (Pair *)v.object;
}

static Value join(const char *a, int a_length, const char *b, int b_length) {
    String *s = malloc(sizeof *s + a_length + b_length);
    s->base.refs = 1;
    s->length = a_length + b_length;
    memcpy(s->text, a, a_length);
    memcpy(s->text + a_length, b, b_length);
    return (Value){STRING, {.object = &s->base}};
}

static Value string(const char *text) {
    return join(text, strlen(text), "", 0);
}

static Value cons(Value head, Value tail) {
    Pair *p = malloc(sizeof *p);
    *p = (Pair){{1}, head, tail};
    return (Value){PAIR, {.object = &p->base}};
}

static void destroy(Value v);

static inline Value retain(Value v) {
    if (v.tag >= STRING)
        v.object->refs++;
    return v;
}

static inline void release(Value v) {
    if (v.tag >= STRING && --v.object->refs == 0)
        destroy(v);
}

static void destroy(Value v) {
    if (v.tag == PAIR) {
        release(as_pair(v)->head);
        release(as_pair(v)->tail);
    }
    free(v.object);
}

static inline void replace(Value *slot, Value v) {
    release(*slot);
    *slot = v;
}

static inline void expect(Value v, Tag tag) {
    if (v.tag != tag)
        abort();
}

static inline long long number(Value v) {
    expect(v, INTEGER);
    return v.number;
}

static inline bool equal(Value a, Value b) {
    if (a.tag != b.tag)
        return false;
    if (a.tag < STRING)
        return a.number == b.number;
    if (a.tag == PAIR)
        return a.object == b.object;
    const String *x = as_string(a), *y = as_string(b);
    return x->length == y->length && !memcmp(x->text, y->text, x->length);
}

static Value run(const Instruction *code) {
    Value stack[16], vars[8] = {0}, *end = stack;
    for (const Instruction *pc = code;;) {
        const Instruction *in = pc++;
        switch (in->op) {
        case LOAD:
            *end++ = retain(vars[in->arg.number]);
            break;
        case PUSH:
            *end++ = retain(in->arg);
            break;
        case STORE:
            replace(&vars[in->arg.number], *--end);
            break;
        case ADD:
            end--;
            if (end[-1].tag == STRING) {
                expect(*end, STRING);
                const String *a = as_string(end[-1]), *b = as_string(*end);
                replace(&end[-1], join(a->text, a->length, b->text, b->length));
                release(*end);
            } else {
                end[-1].number = number(end[-1]) + number(*end);
            }
            break;
        case MOD:
            end--;
            end[-1].number = number(end[-1]) % number(*end);
            break;
        case MUL:
            end--;
            end[-1].number = number(end[-1]) * number(*end);
            break;
        case LESS:
            end--;
            end[-1] = boolean(number(end[-1]) < number(*end));
            break;
        case EQUAL:
            end--;
            replace(&end[-1], boolean(equal(end[-1], *end)));
            release(*end);
            break;
        case UNLESS:
            end--;
            if (end->tag == BOOLEAN && !end->number)
                pc = code + in->arg.number;
            release(*end);
            break;
        case JUMP:
            pc = code + in->arg.number;
            break;
        case LENGTH:
            expect(end[-1], STRING);
            replace(&end[-1], integer(as_string(end[-1])->length));
            break;
        case CONS:
            end--;
            end[-1] = cons(end[-1], *end);
            break;
        case HEAD:
            expect(end[-1], PAIR);
            replace(&end[-1], retain(as_pair(end[-1])->head));
            break;
        case TAIL:
            expect(end[-1], PAIR);
            replace(&end[-1], retain(as_pair(end[-1])->tail));
            break;
        case HALT:
            for (int i = 0; i < 8; i++)
                release(vars[i]);
            return end[-1];
        }
    }
}

int main(void) {
    Instruction code[] = {
        //  0: i = 0; x = 1; total = 0; text = ""; list = false
        {PUSH, integer(0)},
        {STORE, integer(0)},
        {PUSH, integer(1)},
        {STORE, integer(1)},
        {PUSH, integer(0)},
        {STORE, integer(2)},
        {PUSH, string("")},
        {STORE, integer(3)},
        {PUSH, boolean(false)},
        {STORE, integer(4)},
        // 10: while i < size
        {LOAD, integer(0)},
        {PUSH, integer(SIZE)},
        {LESS, integer(0)},
        {UNLESS, integer(69)},
        // 14:   x = (x * 31 + i) % 1000003; list = cons(x, list)
        {LOAD, integer(1)},
        {PUSH, integer(31)},
        {MUL, integer(0)},
        {LOAD, integer(0)},
        {ADD, integer(0)},
        {PUSH, integer(1000003)},
        {MOD, integer(0)},
        {STORE, integer(1)},
        {LOAD, integer(1)},
        {LOAD, integer(4)},
        {CONS, integer(0)},
        {STORE, integer(4)},
        // 26:   if x % 4 == 0: text = text + "ab"
        {LOAD, integer(1)},
        {PUSH, integer(4)},
        {MOD, integer(0)},
        {PUSH, integer(0)},
        {EQUAL, integer(0)},
        {UNLESS, integer(64)},
        {LOAD, integer(3)},
        {PUSH, string("ab")},
        {ADD, integer(0)},
        {STORE, integer(3)},
        // 36:     if text == "abababab": total = total + length(text); text = ""
        {LOAD, integer(3)},
        {PUSH, string("abababab")},
        {EQUAL, integer(0)},
        {UNLESS, integer(64)},
        {LOAD, integer(2)},
        {LOAD, integer(3)},
        {LENGTH, integer(0)},
        {ADD, integer(0)},
        {STORE, integer(2)},
        {PUSH, string("")},
        {STORE, integer(3)},
        // 47:       while (list == false) == false: total = (total + head(list)) % 1000003; list =
        // tail(list)
        {LOAD, integer(4)},
        {PUSH, boolean(false)},
        {EQUAL, integer(0)},
        {PUSH, boolean(false)},
        {EQUAL, integer(0)},
        {UNLESS, integer(64)},
        {LOAD, integer(2)},
        {LOAD, integer(4)},
        {HEAD, integer(0)},
        {ADD, integer(0)},
        {PUSH, integer(1000003)},
        {MOD, integer(0)},
        {STORE, integer(2)},
        {LOAD, integer(4)},
        {TAIL, integer(0)},
        {STORE, integer(4)},
        {JUMP, integer(47)},
        // 64:   i = i + 1
        {LOAD, integer(0)},
        {PUSH, integer(1)},
        {ADD, integer(0)},
        {STORE, integer(0)},
        {JUMP, integer(10)},
        // 69: result: total * 1000003 + x
        {LOAD, integer(2)},
        {PUSH, integer(1000003)},
        {MUL, integer(0)},
        {LOAD, integer(1)},
        {ADD, integer(0)},
        {HALT, integer(0)},
    };
    printf("%lld\n", number(run(code)));
    for (size_t i = 0; i < sizeof code / sizeof *code; i++)
        release(code[i].arg);
    return 0;
}
