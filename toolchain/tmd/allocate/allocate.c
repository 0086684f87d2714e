#include "tmd/allocate/allocate.h"

#include "tmd/allocate/ranges.h"

#include <math.h>
#include <stdlib.h>

enum {
    NO_REGISTER = REGISTER_LIMIT,
    BRIEF_LENGTH = 8 // In positions.
};

// A range that leads, and what becomes of it.
typedef struct Candidate {
    const Range *range;
    Bank bank;
    double crossings; // How often a call runs while it is live.
    double priority;
    RegisterSet hints; // Registers that it is moved to or from.
    unsigned holder;   // An evicted range keeps this, for its own instructions.
    bool is_spilled;
} Candidate;

typedef struct Tenancy {
    Segment segment;
    Candidate *tenant;
} Tenancy;

typedef struct Tenancies {
    VECTOR(Tenancy) all;
    bool is_sorted;
    size_t passed;
} Tenancies;

// Sums over the instructions before some instruction.
typedef struct Totals {
    double frequency;
    double call_frequency;
    uint32_t calls;
} Totals;

typedef struct Allocator {
    CodeFunction *function;
    const Machine *machine;
    Range *ranges;
    Candidate *candidates; // By value.
    VECTOR(Totals) totals;
    VECTOR(Code *) calls;
    // A binary tree in an array. Each of its last `position_count` nodes has the registers taken at
    // a position, and each of the others those of both its children.
    RegisterSet *taken;
    size_t position_count;
    Tenancies tenancies[REGISTER_LIMIT];
} Allocator;

static Candidate *candidate_of(const Allocator *allocator, uint32_t value) {
    return &allocator->candidates[range_leader(allocator->ranges, value)];
}

static void occupy(Allocator *allocator, Segment segment, RegisterSet registers) {
    size_t first = allocator->position_count + segment.start;
    size_t last = allocator->position_count + segment.end - 1;
    for (; last > 0; first /= 2, last /= 2)
        for (size_t node = first; node <= last; node++)
            allocator->taken[node] |= registers;
}

static RegisterSet taken_during(const Allocator *allocator, Segment segment) {
    RegisterSet taken = 0;
    size_t first = allocator->position_count + segment.start;
    size_t end = allocator->position_count + segment.end;
    for (; first < end; first /= 2, end /= 2) {
        if (first % 2)
            taken |= allocator->taken[first++];
        if (end % 2)
            taken |= allocator->taken[--end];
    }
    return taken;
}

// Measuring

static void note_hints(Allocator *allocator, const Moves *moves) {
    VECTOR_EACH (move, moves) {
        if (move->to.kind == PLACE_VALUE && move->from.kind == PLACE_REGISTER)
            candidate_of(allocator, move->to.index)->hints |= register_bit(move->from.index);
        if (move->from.kind == PLACE_VALUE && move->to.kind == PLACE_REGISTER)
            candidate_of(allocator, move->from.index)->hints |= register_bit(move->to.index);
    }
}

static void survey(Allocator *allocator) {
    const CodeFunction *function = allocator->function;
    const CodeBlock *last = VECTOR_LAST(&function->blocks);
    allocator->position_count = 1;
    while (allocator->position_count < 2 * (last->first + last->code.count))
        allocator->position_count *= 2;
    allocator->taken = ARENA_ARRAY(function->arena, RegisterSet, 2 * allocator->position_count);

    Totals totals = {0};
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (code, &(*block)->code) {
            uint32_t position = 2 * (uint32_t)allocator->totals.count;
            VECTOR_PUSH(function->arena, &allocator->totals, totals);
            totals.frequency += block_frequency(*block);
            if ((*code)->kind == CODE_CALL) {
                totals.call_frequency += block_frequency(*block);
                totals.calls++;
                VECTOR_PUSH(function->arena, &allocator->calls, *code);
            }
            if ((*code)->clobbers)
                occupy(allocator, (Segment){position, position + 2}, (*code)->clobbers);
            note_hints(allocator, &(*code)->moves);
            note_hints(allocator, &(*code)->result_moves);
        }
    }
    VECTOR_PUSH(function->arena, &allocator->totals, totals);
}

// The instructions that a segment wholly spans lie between these two.
static const Totals *totals_at_start(const Allocator *allocator, const Segment *segment) {
    return &allocator->totals.items[(segment->start + 1) / 2];
}

static const Totals *totals_at_end(const Allocator *allocator, const Segment *segment) {
    return &allocator->totals.items[segment->end / 2];
}

// Brief ranges come first, since spilling one frees nothing. The rest are ranked between their
// weight, which favours inner loops, and their density, which favours those that obstruct least.
static void measure(const Allocator *allocator, Candidate *candidate) {
    const Range *range = candidate->range;
    double spanned = 0;
    size_t length = 0;
    VECTOR_EACH (segment, &range->segments) {
        const Totals *start = totals_at_start(allocator, segment);
        const Totals *end = totals_at_end(allocator, segment);
        candidate->crossings += end->call_frequency - start->call_frequency;
        spanned += end->frequency - start->frequency;
        length += segment->end - segment->start;
    }
    bool is_brief = spanned == 0 || (length <= BRIEF_LENGTH && candidate->crossings == 0);
    candidate->priority = is_brief ? INFINITY : range->weight * range->weight / spanned;
}

static int compare_candidates(const void *left_pointer, const void *right_pointer) {
    const Candidate *left = *(Candidate *const *)left_pointer;
    const Candidate *right = *(Candidate *const *)right_pointer;
    if (left->priority != right->priority)
        return left->priority > right->priority ? -1 : 1;
    return left < right ? -1 : 1;
}

// Choosing homes

static unsigned first_of(RegisterSet registers, RegisterSet preferred) {
    return (unsigned)__builtin_ctzll(registers & preferred ? registers & preferred : registers);
}

// Costs are memory accesses: two around each call for a volatile register, and two in all for the
// first use of a preserved one. Gives NO_REGISTER if spilling costs less.
static unsigned cheapest_register(const Allocator *allocator, const Candidate *candidate,
                                  RegisterSet free) {
    const RegisterSet *roles = allocator->machine->roles;
    RegisterSet paid_for =
        roles[ROLE_WINDOWED] | (roles[ROLE_PRESERVED] & allocator->function->used);
    const struct {
        RegisterSet registers;
        double cost;
    } options[] = {
        {free & roles[ROLE_VOLATILE], 2 * candidate->crossings},
        {free & paid_for, 0},
        {free & roles[ROLE_PRESERVED], 2},
    };
    unsigned best = NO_REGISTER;
    double least = candidate->range->weight > 0 ? candidate->range->weight : 0;
    for (size_t i = COUNT_OF(options); i-- > 0;) {
        if (options[i].registers && options[i].cost <= least) {
            best = first_of(options[i].registers, candidate->hints);
            least = options[i].cost;
        }
    }
    return best;
}

static void choose_home(Allocator *allocator, Candidate *candidate) {
    RegisterSet free = allocatable(allocator->machine, candidate->bank);
    VECTOR_EACH (segment, &candidate->range->segments)
        free &= ~taken_during(allocator, *segment);
    candidate->holder = cheapest_register(allocator, candidate, free);
    candidate->is_spilled = candidate->holder == NO_REGISTER;
    if (candidate->is_spilled)
        return;
    allocator->function->used |= register_bit(candidate->holder);
    VECTOR_EACH (segment, &candidate->range->segments) {
        occupy(allocator, *segment, register_bit(candidate->holder));
        VECTOR_PUSH(allocator->function->arena, &allocator->tenancies[candidate->holder].all,
                    {*segment, candidate});
    }
}

static void choose_homes(Allocator *allocator) {
    const CodeFunction *function = allocator->function;
    VECTOR(Candidate *) queue = {0};
    for (uint32_t value = 0; value < function->banks.count; value++) {
        Candidate *candidate = &allocator->candidates[value];
        if (allocator->ranges[value].segments.count == 0)
            continue;
        candidate->range = &allocator->ranges[value];
        candidate->bank = function->banks.items[value];
        measure(allocator, candidate);
        if (candidate->priority == INFINITY)
            choose_home(allocator, candidate);
        else
            VECTOR_PUSH(function->arena, &queue, candidate);
    }
    if (queue.count > 0)
        qsort((void *)queue.items, queue.count, sizeof(Candidate *), compare_candidates);
    VECTOR_EACH (candidate, &queue)
        choose_home(allocator, *candidate);
}

// Borrowing registers for spilled operands

static int compare_tenancies(const void *left, const void *right) {
    return ((const Tenancy *)left)->segment.start < ((const Tenancy *)right)->segment.start ? -1
                                                                                            : 1;
}

// The register must be taken there by a range, and positions must be asked for in order.
static Candidate *tenant_at(Tenancies *tenancies, uint32_t position) {
    if (!tenancies->is_sorted)
        qsort(tenancies->all.items, tenancies->all.count, sizeof(Tenancy), compare_tenancies);
    tenancies->is_sorted = true;
    while (tenancies->all.items[tenancies->passed].segment.end <= position)
        tenancies->passed++;
    return tenancies->all.items[tenancies->passed].tenant;
}

// Spills the lightest range that merely passes by. Its own instructions go on using its register,
// so one eviction never leads to another.
static unsigned evict(Allocator *allocator, RegisterSet registers, uint32_t position) {
    Candidate *victim = NULL;
    REGISTERS_EACH (number, registers) {
        Candidate *tenant = tenant_at(&allocator->tenancies[number], position);
        if (tenant->is_spilled)
            return tenant->holder;
        if (!victim || tenant->range->weight < victim->range->weight)
            victim = tenant;
    }
    victim->is_spilled = true;
    return victim->holder;
}

// The positions at which an operand needs its register.
static Segment span_of(const Operand *operand, uint32_t position) {
    bool is_needed_first = operand->access & (ACCESS_READ | ACCESS_EARLY);
    bool is_written = operand->access & ACCESS_WRITE;
    return (Segment){is_needed_first ? position : position + 1,
                     is_written ? position + 2 : position + 1};
}

static void hold_operands(Allocator *allocator, Code *code, uint32_t position) {
    CodeFunction *function = allocator->function;
    const Machine *machine = allocator->machine;
    RegisterSet involved = code->clobbers;
    VECTOR_EACH (operand, &code->operands) {
        operand->holder = (uint8_t)candidate_of(allocator, operand->value)->holder;
        if (operand->holder != NO_REGISTER)
            involved |= register_bit(operand->holder);
    }
    VECTOR_EACH (operand, &code->operands) {
        if (operand->holder != NO_REGISTER)
            continue;
        Bank bank = function->banks.items[operand->value];
        Segment span = span_of(operand, position);
        RegisterSet free = allocatable(machine, bank) & ~taken_during(allocator, span);
        RegisterSet others = allocatable(machine, bank) & ~involved;
        if (!free && !others)
            fail_at(function->session, code->match.rule->location,
                    "class '%s' has too few registers for this rule",
                    machine->nonterminals.items[bank].name);
        operand->holder =
            (uint8_t)(free ? first_of(free, ~machine->roles[ROLE_PRESERVED] | function->used)
                           : evict(allocator, others, position));
        involved |= register_bit(operand->holder);
        function->used |= register_bit(operand->holder);
        occupy(allocator, span, register_bit(operand->holder));
    }
}

// Settling

static void save_around_calls(Allocator *allocator, const Candidate *candidate) {
    VECTOR_EACH (segment, &candidate->range->segments) {
        uint32_t end = totals_at_end(allocator, segment)->calls;
        for (uint32_t call = totals_at_start(allocator, segment)->calls; call < end; call++)
            allocator->calls.items[call]->saved |= register_bit(candidate->holder);
    }
}

static void settle(Allocator *allocator) {
    CodeFunction *function = allocator->function;
    function->homes = ARENA_ARRAY(function->arena, Place, function->banks.count);
    for (uint32_t value = 0; value < function->banks.count; value++) {
        const Candidate *candidate = &allocator->candidates[value];
        if (candidate->is_spilled) {
            function->homes[value] = (Place){PLACE_SPILL, function->spill_count++};
        } else if (candidate->range) {
            function->homes[value] = (Place){PLACE_REGISTER, candidate->holder};
            if (allocator->machine->roles[ROLE_VOLATILE] & register_bit(candidate->holder))
                save_around_calls(allocator, candidate);
        }
    }
    for (uint32_t value = 0; value < function->banks.count; value++)
        function->homes[value] = function->homes[range_leader(allocator->ranges, value)];
}

void allocate_registers(CodeFunction *function) {
    Allocator allocator = {
        .function = function,
        .machine = function->machine,
        .ranges = find_ranges(function),
        .candidates = ARENA_ARRAY(function->arena, Candidate, function->banks.count),
    };
    coalesce_ranges(function, allocator.ranges);
    survey(&allocator);
    choose_homes(&allocator);
    VECTOR_EACH (block, &function->blocks) {
        for (uint32_t i = 0; i < (*block)->code.count; i++) {
            Code *code = (*block)->code.items[i];
            function->used |= code->clobbers;
            if (code->kind == CODE_RULE)
                hold_operands(&allocator, code, 2 * ((*block)->first + i));
        }
    }
    settle(&allocator);
}
