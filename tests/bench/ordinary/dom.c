// Builds, lays out and clicks on documents: seven node classes, parent pointers, refused
// insertions.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *grow(void *items, size_t size) {
    void *grown = realloc(items, size);
    if (!grown)
        abort();
    return grown;
}

static long seed = 42;
static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

typedef struct Node {
    enum {
        SECTION,
        ROW,
        LINK,
        TEXT,
        IMAGE,
        BUTTON
    } kind;
    int count, cap;
    union {
        int padding, letters;
        struct {
            int w, h;
        };
    };
    struct Node *parent, **children;
} Node;
static long max(long a, long b) {
    return a > b ? a : b;
}
static int is_container(const Node *n) {
    return n->kind < TEXT;
}
static const char *append(Node *n, Node *child) {
    if (!is_container(n))
        return "a leaf has no children";
    if (n->kind == ROW && n->count >= 8)
        return "the row is full";
    if (n->count == n->cap)
        n->children = grow(n->children, (n->cap = n->cap ? n->cap * 2 : 4) * sizeof(Node *));
    child->parent = n;
    n->children[n->count++] = child;
    return 0;
}
static long height(const Node *n, long width) {
    long total = 0;
    switch (n->kind) {
    case TEXT:
        return 12 * (1 + n->letters * 7 / width);
    case IMAGE:
        return n->w > width ? n->h * width / n->w : n->h;
    case BUTTON:
        return 24;
    case ROW:
        for (int i = 0; i < n->count; i++)
            total = max(total, height(n->children[i], max(40, width / n->count)));
        return total;
    case SECTION:
        total = 2 * n->padding;
        width = max(40, width - total); /* fall through */
    default:
        for (int i = 0; i < n->count; i++)
            total += height(n->children[i], width);
        return total;
    }
}
static long click(const Node *n) {
    return n->kind == BUTTON ? 100 : n->kind == LINK ? 50 : n->parent ? 1 + click(n->parent) : 0;
}
static Node *make(int kind) {
    Node *n = malloc(sizeof *n);
    *n = (Node){.kind = kind};
    return n;
}
static Node *create(void) {
    Node *n;
    switch (rnd(10)) {
    case 0:
    case 1:
        n = make(SECTION);
        n->padding = rnd(8);
        return n;
    case 2:
        return make(ROW);
    case 3:
        return make(LINK);
    case 4:
        n = make(IMAGE);
        n->w = 50 + rnd(400);
        n->h = 20 + rnd(200);
        return n;
    case 5:
        return make(BUTTON);
    default:
        n = make(TEXT);
        n->letters = rnd(300);
        return n;
    }
}
int main(void) {
    long refused = 0, heights = 0, clicks = 0;
    for (int page = 0; page < 800; page++) {
        Node *root = make(SECTION), *all[2001], *containers[2001];
        int nodes = 1, holders = 1;
        root->padding = 4;
        all[0] = containers[0] = root;
        for (int i = 0; i < 2000; i++) {
            Node *node = create(),
                 *target = rnd(25) == 0 ? all[rnd(nodes)] : containers[rnd(holders)];
            if (append(target, node)) {
                refused++;
                free(node);
                continue;
            }
            all[nodes++] = node;
            if (is_container(node))
                containers[holders++] = node;
        }
        heights += height(root, 320) + height(root, 768) + height(root, 1280);
        for (int i = 0; i < nodes; i++)
            clicks += click(all[i]);
        for (int i = 0; i < nodes; i++) {
            free(all[i]->children);
            free(all[i]);
        }
    }
    printf("refused %ld\nheights %ld clicks %ld\n", refused, heights, clicks);
}
