// Stresses allocation and reclamation: many short-lived binary trees beside one long-lived tree.
#include <stdio.h>
#include <stdlib.h>

#define SIZE 17

typedef struct Node {
    struct Node *left, *right;
    long long value;
} Node;

static Node *node_new(Node *left, Node *right, long long value) {
    Node *node = malloc(sizeof *node);
    *node = (Node){left, right, value};
    return node;
}

static void tree_free(Node *node) {
    if (node->left) {
        tree_free(node->left);
        tree_free(node->right);
    }
    free(node);
}

static long long sum(const Node *node) {
    if (!node->left)
        return node->value;
    return node->value + sum(node->left) + sum(node->right);
}

static Node *build(int depth, long long value) {
    if (depth == 0)
        return node_new(NULL, NULL, value);
    Node *left = build(depth - 1, value + 1);
    Node *right = build(depth - 1, value + depth);
    return node_new(left, right, value);
}

static long long churn(int depth, int copies) {
    long long check = 0;
    for (int i = 0; i < copies; i++) {
        Node *tree = build(depth, check % 100);
        check = (check + sum(tree) + i) % 1000003;
        tree_free(tree);
    }
    return check;
}

int main(void) {
    Node *kept = build(SIZE, 1);
    for (int depth = SIZE, copies = 8; depth >= 2; depth -= 3, copies *= 8)
        printf("%lld\n", churn(depth, copies));
    printf("%lld\n", sum(kept));
    tree_free(kept);
    return 0;
}
