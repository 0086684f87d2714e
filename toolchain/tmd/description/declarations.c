// Reads everything in a description but its rules and steps, and checks the whole.
#include "tmd/description/reader.h"

enum {
    SIZE_LIMIT = 1 << 20,
    WORD_SIZE = 8
};

static const char *const bank_names[BANK_COUNT] = {"i64", "f64"};

static void read_strings(MachineReader *reader, Strings *strings) {
    if (reader->next->kind != TMD_TOKEN_STRING)
        tmd_fail_expected(reader->session, reader->next, "a string");
    while (reader->next->kind == TMD_TOKEN_STRING)
        VECTOR_PUSH(reader->arena, strings, (reader->next++)->text);
}

static void read_assembler(MachineReader *reader) {
    read_strings(reader, &reader->machine->assembler_options);
}

static void read_preamble(MachineReader *reader) {
    read_strings(reader, &reader->machine->preamble);
}

// views: (`views` name+)?
static Strings read_views(MachineReader *reader) {
    enum {
        VIEW_LIMIT = 16
    };
    Strings views = {0};
    if (!reader_accept(reader, "views")) {
        VECTOR_PUSH(reader->arena, &views, "");
        return views;
    }
    do
        VECTOR_PUSH(reader->arena, &views, READ_NEW_NAME(reader, "views", views, VIEW_LIMIT));
    while (reader->next->kind == TMD_TOKEN_WORD);
    return views;
}

// `class` name `holds` (`i64` | `f64`) views
static void read_class(MachineReader *reader) {
    Machine *machine = reader->machine;
    const char *name = READ_NEW_NAME(reader, "classes", machine->nonterminals, SIZE_MAX);
    reader_expect(reader, "holds");
    Location location = reader->next->location;
    Bank bank = READ_CHOICE(reader, "type", bank_names, BANK_COUNT);
    Nonterminal *class = &machine->nonterminals.items[bank];
    if (class->name)
        fail_at(reader->session, location, "class '%s' already holds %s", class->name,
                bank_names[bank]);
    *class = (Nonterminal){name, read_views(reader)};
}

// `operand` name views
static void read_operand(MachineReader *reader) {
    Machine *machine = reader->machine;
    const char *name =
        READ_NEW_NAME(reader, "kinds of rule", machine->nonterminals, NONTERMINAL_LIMIT);
    VECTOR_PUSH(reader->arena, &machine->nonterminals, {name, read_views(reader)});
}

// `register` name class role string+
static void read_register(MachineReader *reader) {
    static const char *const roles[] = {"volatile", "preserved", "windowed", "scratch"};
    Machine *machine = reader->machine;
    Location location = reader->next->location;
    unsigned number = (unsigned)machine->registers.count;
    Register declared = {.inside = number};
    declared.name = READ_NEW_NAME(reader, "registers", machine->registers, REGISTER_LIMIT);
    declared.bank = READ_CHOICE(reader, "class", machine->nonterminals.items, BANK_COUNT);
    RegisterRole role = READ_CHOICE(reader, "role", roles, ROLE_COUNT);
    read_strings(reader, &declared.views);

    const Nonterminal *class = &machine->nonterminals.items[declared.bank];
    if (declared.views.count != class->views.count)
        fail_at(reader->session, location, "class '%s' has %zu views, but '%s' has %zu spellings",
                class->name, class->views.count, declared.name, declared.views.count);
    if (role == ROLE_SCRATCH && (machine->roles[role] & machine->banks[declared.bank]))
        fail_at(reader->session, location, "class '%s' already has a scratch register",
                class->name);
    machine->banks[declared.bank] |= register_bit(number);
    machine->roles[role] |= register_bit(number);
    VECTOR_PUSH(reader->arena, &machine->registers, declared);
}

static unsigned read_register_as(MachineReader *reader, RegisterRole role, const char *adjective) {
    const TmdToken *word = reader->next;
    unsigned number = READ_MEMBER(reader, "register", reader->machine->registers);
    if (!(reader->machine->roles[role] & register_bit(number)))
        fail_at(reader->session, word->location, "'%s' must be %s to be used here", word->text,
                adjective);
    return number;
}

static void read_register_lists(MachineReader *reader, RegisterList lists[BANK_COUNT]) {
    do {
        const TmdToken *word = reader->next;
        unsigned number = read_register_as(reader, ROLE_VOLATILE, "volatile");
        RegisterList *list = &lists[reader->machine->registers.items[number].bank];
        VECTOR_EACH (earlier, list)
            if (*earlier == number)
                fail_at(reader->session, word->location, "'%s' is listed twice", word->text);
        VECTOR_PUSH(reader->arena, list, number);
    } while (reader->next->kind == TMD_TOKEN_WORD);
}

static void read_address_register(MachineReader *reader, RegisterList *list) {
    const TmdToken *word = reader->next;
    unsigned number = read_register_as(reader, ROLE_VOLATILE, "volatile");
    if (reader->machine->registers.items[number].bank != BANK_I64)
        fail_at(reader->session, word->location, "'%s' cannot hold an address", word->text);
    if (list->count > 0)
        fail_at(reader->session, word[-1].location, "'%s' is given twice", word[-1].text);
    VECTOR_PUSH(reader->arena, list, number);
}

static void read_window(MachineReader *reader) {
    Register *registers = reader->machine->registers.items;
    unsigned outside = read_register_as(reader, ROLE_VOLATILE, "volatile");
    Location location = reader->next->location;
    unsigned inside = read_register_as(reader, ROLE_WINDOWED, "windowed");
    if (registers[outside].bank != registers[inside].bank)
        fail_at(reader->session, location, "a window joins two registers of one class");
    registers[outside].inside = inside;
}

static void read_convention(MachineReader *reader) {
    enum {
        ARGUMENTS,
        RESULTS,
        INDIRECT,
        LINK,
        WINDOW,
        PASSING
    };
    static const char *const parts[] = {"arguments", "results", "indirect",
                                        "link",      "window",  "passing"};
    static const char *const passings[] = {"by_class", "by_class_then_i64", "by_position"};
    Convention *convention = &reader->machine->convention;
    switch (READ_CHOICE(reader, "part of a convention", parts, COUNT_OF(parts))) {
    case ARGUMENTS:
        read_register_lists(reader, convention->arguments);
        break;
    case RESULTS:
        read_register_lists(reader, convention->results);
        break;
    case INDIRECT:
        read_address_register(reader, &convention->indirect);
        break;
    case LINK:
        read_address_register(reader, &convention->link);
        break;
    case WINDOW:
        read_window(reader);
        break;
    default:
        convention->passing = READ_CHOICE(reader, "way of passing", passings, COUNT_OF(passings));
    }
}

// `frame` measure number
static void read_frame(MachineReader *reader) {
    FrameRules *frame = &reader->machine->frame;
    const struct {
        const char *name;
        int64_t *value;
        int64_t least;
        int64_t multiple;
    } measures[] = {
        {"alignment", &frame->alignment, WORD_SIZE, WORD_SIZE},
        {"pushed", &frame->pushed, 0, WORD_SIZE},
        {"bias", &frame->bias, 0, 1},
        {"reserved", &frame->reserved, 0, WORD_SIZE},
        {"shadow", &frame->shadow, 0, WORD_SIZE},
        {"probe", &frame->probe, 256, WORD_SIZE},
        {"reach", &frame->reach, 1, 1},
    };
    unsigned index = READ_CHOICE(reader, "measure of a frame", measures, COUNT_OF(measures));
    Location location = reader->next->location;
    *measures[index].value = reader_number(reader, measures[index].least, SIZE_LIMIT);
    if (*measures[index].value % measures[index].multiple != 0)
        fail_at(reader->session, location, "this must be a multiple of %d", WORD_SIZE);
}

// `unit` name number
static void read_unit(MachineReader *reader) {
    Machine *machine = reader->machine;
    const char *name = READ_NEW_NAME(reader, "units", machine->units, UNIT_LIMIT);
    VECTOR_PUSH(reader->arena, &machine->units, {name, reader_number(reader, 1, 1000)});
}

static void check_machine(const MachineReader *reader) {
    const Machine *machine = reader->machine;
    const Convention *convention = &machine->convention;
    Session *session = reader->session;
    for (Bank bank = 0; bank < BANK_COUNT; bank++) {
        const char *class = machine->nonterminals.items[bank].name;
        if (!class)
            fail_at(session, machine->location, "no class holds %s", bank_names[bank]);
        if (!(machine->banks[bank] & machine->roles[ROLE_SCRATCH]))
            fail_at(session, machine->location, "class '%s' has no scratch register", class);
        if (convention->results[bank].count == 0)
            fail_at(session, machine->location, "'convention results' names no register of '%s'",
                    class);
    }
    if (convention->indirect.count == 0)
        fail_at(session, machine->location, "'convention indirect' is missing");
    VECTOR_EACH (number, &convention->arguments[BANK_I64])
        if (*number == convention->indirect.items[0])
            fail_at(session, machine->location,
                    "'%s' carries both an argument and an indirect callee",
                    machine->registers.items[*number].name);
    check_machine_steps(reader);
}

static void end_line(MachineReader *reader) {
    if (reader->next->kind != TMD_TOKEN_END_OF_LINE)
        tmd_fail_expected(reader->session, reader->next, "the end of the line");
}

// Skips empty lines, and says whether anything follows.
static bool start_line(MachineReader *reader) {
    while (reader->next->kind == TMD_TOKEN_END_OF_LINE)
        reader->next++;
    return reader->next->kind != TMD_TOKEN_END_OF_FILE;
}

const Machine *tmd_read_machine(Session *session, const Source *source) {
    static const struct {
        const char *keyword;
        void (*read)(MachineReader *reader);
    } declarations[] = {
        {"assembler", read_assembler}, {"preamble", read_preamble}, {"class", read_class},
        {"register", read_register},   {"frame", read_frame},       {"convention", read_convention},
        {"unit", read_unit},           {"operand", read_operand},   {"rule", read_machine_rule},
        {"step", read_machine_step},
    };
    Machine *machine = ARENA_NEW(session->arena, Machine);
    machine->frame = (FrameRules){.alignment = 16, .probe = 2048};
    for (unsigned i = 0; i <= NONTERMINAL_STATEMENT; i++)
        VECTOR_PUSH(session->arena, &machine->nonterminals, {0});

    MachineReader reader = {session, session->arena, tmd_tokens(session, source), machine};
    start_line(&reader);
    machine->location = reader.next->location;
    reader_expect(&reader, "machine");
    machine->architecture = reader_word(&reader, "an architecture")->text;
    for (end_line(&reader); start_line(&reader); end_line(&reader))
        declarations[READ_CHOICE(&reader, "declaration", declarations, COUNT_OF(declarations))]
            .read(&reader);
    check_machine(&reader);
    return machine;
}
