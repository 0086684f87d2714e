// Prints the invoice for an order, as in: checkout DE coffee=12 mug=1
#include "rules.h"

#include <stdio.h>
#include <stdlib.h>

static bool add_to_order(mir14_context *context, mir14_value order, const char *item) {
    const char *equals = strchr(item, '=');
    if (!equals)
        return false;
    char *end;
    long long quantity = strtoll(equals + 1, &end, 10);
    mir14_value product = mir14_new_string(context, item, (size_t)(equals - item));
    if (end == equals + 1 || *end || mir14_has_entry(context, order, product))
        return false;
    mir14_set_entry(context, order, product, mir14_int(quantity));
    return true;
}

static void print_invoice(mir14_context *context, mir14_value lines) {
    mir14_value labels = mir14_keys(context, lines);
    for (size_t i = 0; i < mir14_length(context, labels); i++) {
        mir14_value label = mir14_get_item(context, labels, i);
        int64_t cents = mir14_int_of(context, mir14_get_entry(context, lines, label));
        printf("%-28s %10.2f\n", mir14_string_of(context, label).chars, (double)cents / 100);
    }
}

static int fail(const rules_instance *rules) {
    fprintf(stderr, "%s\n", rules_error(rules));
    return 1;
}

static int check_out(rules_instance *rules, const char *country, char **items) {
    mir14_context *context = rules_context(rules);
    mir14_value order = mir14_new_map(context);
    for (; *items; items++) {
        if (!add_to_order(context, order, *items)) {
            fprintf(stderr, "'%s' is not PRODUCT=QUANTITY, or names a product again\n", *items);
            return 2;
        }
    }
    mir14_value lines;
    if (rules_invoice(rules, country, order, &lines) != MIR14_OK)
        return fail(rules);
    print_invoice(context, lines);
    return fflush(stdout) == 0 ? 0 : 1;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: checkout COUNTRY PRODUCT=QUANTITY...\n");
        return 2;
    }
    rules_instance *rules;
    int status =
        rules_create(&rules) == MIR14_OK ? check_out(rules, argv[1], argv + 2) : fail(rules);
    rules_destroy(rules);
    return status;
}
