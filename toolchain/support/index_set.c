// A Patricia tree whose leaves are words of 64 members. No node is empty, and an operation gives
// back one of its operands' nodes wherever that is the answer.
#include "support/index_set.h"

typedef struct IndexSetNode Node;

struct IndexSetNode {
    uint32_t word;  // The number of some word under it.
    uint32_t level; // The words under it agree, except in so many low bits. A leaf's is 0.
    size_t count;
    union {
        uint64_t bits;
        const Node *halves[2];
    };
};

typedef enum Operation {
    UNION,
    INTERSECTION,
    DIFFERENCE,
} Operation;

size_t index_set_count(IndexSet set) {
    return set.root ? set.root->count : 0;
}

bool index_set_has(IndexSet set, uint32_t member) {
    const Node *node = set.root;
    while (node && node->level > 0)
        node = node->halves[member / 64 >> (node->level - 1) & 1];
    return node && node->word == member / 64 && (node->bits >> member % 64 & 1);
}

static const Node *new_leaf(Arena *arena, uint32_t word, uint64_t bits) {
    Node *leaf = ARENA_NEW(arena, Node);
    *leaf = (Node){word, .count = (size_t)__builtin_popcountll(bits), .bits = bits};
    return leaf;
}

static const Node *combine_leaves(Arena *arena, const Node *left, const Node *right,
                                  Operation operation) {
    uint64_t bits = operation == UNION
                        ? left->bits | right->bits
                        : left->bits & (operation == INTERSECTION ? right->bits : ~right->bits);
    if (bits == left->bits)
        return left;
    if (bits == right->bits)
        return right;
    return bits != 0 ? new_leaf(arena, left->word, bits) : NULL;
}

// The lowest level that has both nodes under one.
static uint32_t common_level(const Node *left, const Node *right) {
    uint32_t level = left->level > right->level ? left->level : right->level;
    uint32_t differing = (left->word ^ right->word) >> level;
    return differing == 0 ? level : level + 32 - (uint32_t)__builtin_clz(differing);
}

static const Node *half_of(const Node *node, uint32_t level, uint32_t side) {
    if (node->level == level)
        return node->halves[side];
    return (node->word >> (level - 1) & 1) == side ? node : NULL;
}

static bool has_halves(const Node *node, const Node *low, const Node *high) {
    return node->level > 0 && node->halves[0] == low && node->halves[1] == high;
}

static const Node *combine(Arena *arena, const Node *left, const Node *right, Operation operation) {
    if (left == right)
        return operation == DIFFERENCE ? NULL : left;
    if (!left)
        return operation == UNION ? right : NULL;
    if (!right)
        return operation == INTERSECTION ? NULL : left;
    uint32_t level = common_level(left, right);
    if (level == 0)
        return combine_leaves(arena, left, right, operation);
    const Node *low = combine(arena, half_of(left, level, 0), half_of(right, level, 0), operation);
    const Node *high = combine(arena, half_of(left, level, 1), half_of(right, level, 1), operation);
    if (!low || !high)
        return low ? low : high;
    if (has_halves(left, low, high))
        return left;
    if (has_halves(right, low, high))
        return right;
    Node *node = ARENA_NEW(arena, Node);
    *node = (Node){low->word, level, low->count + high->count, .halves = {low, high}};
    return node;
}

IndexSet index_set_union(Arena *arena, IndexSet left, IndexSet right) {
    return (IndexSet){combine(arena, left.root, right.root, UNION)};
}

IndexSet index_set_intersection(Arena *arena, IndexSet left, IndexSet right) {
    return (IndexSet){combine(arena, left.root, right.root, INTERSECTION)};
}

IndexSet index_set_difference(Arena *arena, IndexSet left, IndexSet right) {
    return (IndexSet){combine(arena, left.root, right.root, DIFFERENCE)};
}

static IndexSet only(Arena *arena, uint32_t member) {
    return (IndexSet){new_leaf(arena, member / 64, (uint64_t)1 << member % 64)};
}

IndexSet index_set_with(Arena *arena, IndexSet set, uint32_t member) {
    return index_set_has(set, member) ? set : index_set_union(arena, set, only(arena, member));
}

IndexSet index_set_without(Arena *arena, IndexSet set, uint32_t member) {
    return index_set_has(set, member) ? index_set_difference(arena, set, only(arena, member)) : set;
}

static size_t next_under(const Node *node, size_t from) {
    if (!node || node->word >> node->level < from / 64 >> node->level)
        return SIZE_MAX;
    if (node->level > 0) {
        size_t next = next_under(node->halves[0], from);
        return next != SIZE_MAX ? next : next_under(node->halves[1], from);
    }
    uint64_t bits = node->word == from / 64 ? node->bits & ~(uint64_t)0 << from % 64 : node->bits;
    return bits != 0 ? (size_t)node->word * 64 + (size_t)__builtin_ctzll(bits) : SIZE_MAX;
}

size_t index_set_next(IndexSet set, size_t from) {
    return next_under(set.root, from);
}
