// Stresses a parser that builds and walks trees: formulas are scanned, parsed and evaluated.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMULAS 500
#define MODULUS 10007

static long long random_state = 20240229;

static long long below(long long n) {
    random_state = random_state * 48271 % 2147483647;
    return random_state % n;
}

typedef enum Kind {
    NUMBER,
    VARIABLE,
    NEGATION,
    ADD,
    SUBTRACT,
    MULTIPLY
} Kind;

typedef struct Node {
    Kind kind;
    long long value;
    struct Node *left, *right;
} Node;

static Node *node_new(Kind kind, long long value, Node *left, Node *right) {
    Node *node = malloc(sizeof *node);
    *node = (Node){kind, value, left, right};
    return node;
}

static void tree_free(Node *node) {
    if (node->left)
        tree_free(node->left);
    if (node->right)
        tree_free(node->right);
    free(node);
}

static long long evaluate(const Node *node, const long long *variables) {
    switch (node->kind) {
    case NUMBER:
        return node->value;
    case VARIABLE:
        return variables[node->value];
    case NEGATION:
        return (MODULUS - evaluate(node->left, variables)) % MODULUS;
    case ADD:
        return (evaluate(node->left, variables) + evaluate(node->right, variables)) % MODULUS;
    case SUBTRACT:
        return (evaluate(node->left, variables) + MODULUS - evaluate(node->right, variables)) %
               MODULUS;
    default:
        return evaluate(node->left, variables) * evaluate(node->right, variables) % MODULUS;
    }
}

static long long size(const Node *node) {
    return 1 + (node->left ? size(node->left) : 0) + (node->right ? size(node->right) : 0);
}

typedef struct Parser {
    const char *next;
} Parser;

static char peek(Parser *parser) {
    while (*parser->next == ' ')
        parser->next++;
    return *parser->next;
}

static char take(Parser *parser) {
    char symbol = peek(parser);
    parser->next++;
    return symbol;
}

static Node *parse_sum(Parser *parser);

static Node *parse_factor(Parser *parser) {
    char symbol = take(parser);
    if (symbol == '-')
        return node_new(NEGATION, 0, parse_factor(parser), NULL);
    if (symbol == '(') {
        Node *node = parse_sum(parser);
        take(parser);
        return node;
    }
    if (symbol >= 'a')
        return node_new(VARIABLE, symbol - 'w', NULL, NULL);
    long long value = symbol - '0';
    while (*parser->next >= '0' && *parser->next <= '9')
        value = value * 10 + (*parser->next++ - '0');
    return node_new(NUMBER, value, NULL, NULL);
}

static Node *parse_product(Parser *parser) {
    Node *node = parse_factor(parser);
    while (peek(parser) == '*') {
        take(parser);
        node = node_new(MULTIPLY, 0, node, parse_factor(parser));
    }
    return node;
}

static Node *parse_sum(Parser *parser) {
    Node *node = parse_product(parser);
    while (peek(parser) == '+' || peek(parser) == '-') {
        Kind kind = take(parser) == '+' ? ADD : SUBTRACT;
        node = node_new(kind, 0, node, parse_product(parser));
    }
    return node;
}

// Gives the end of what it wrote.
static char *write_formula(char *out, int depth) {
    long long choice = below(10);
    if (depth == 0 || choice == 0) {
        if (below(2) == 0)
            return out + sprintf(out, "%lld", below(1000));
        return out + sprintf(out, "%c", "wxyz"[below(4)]);
    }
    if (choice == 1)
        return write_formula(stpcpy(out, "-"), depth - 1);
    if (choice < 5 || choice >= 8) {
        out = stpcpy(write_formula(out, depth - 1), choice < 5 ? " * " : " - ");
        return write_formula(out, depth - 1);
    }
    out = stpcpy(write_formula(stpcpy(out, "("), depth - 1), " + ");
    return stpcpy(write_formula(out, depth - 1), ")");
}

int main(void) {
    char *formulas[FORMULAS];
    for (int i = 0; i < FORMULAS; i++) {
        char text[8192];
        write_formula(text, 9);
        formulas[i] = strdup(text);
    }
    long long nodes = 0, check = 0;
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < FORMULAS; i++) {
            Parser parser = {formulas[i]};
            Node *tree = parse_sum(&parser);
            nodes += size(tree);
            for (int x = 0; x < 3; x++) {
                long long variables[] = {round, x, i, check % MODULUS};
                check = (check * 31 + evaluate(tree, variables)) % 1000003;
            }
            tree_free(tree);
        }
    }
    printf("%lld\n%lld\n", nodes, check);
    for (int i = 0; i < FORMULAS; i++)
        free(formulas[i]);
    return 0;
}
