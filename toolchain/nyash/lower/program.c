// Which functions are lowered: all those of the files given to the tool, and of an imported file's
// only the ones that the program might reach. So a program carries no more of a library than it
// might use, and needs only those of the library's own dependencies.
#include "mir/externs.h"
#include "nyash/lower/builder.h"
#include "nyash/lower/lower.h"

#include <string.h>

// A method is wanted once it is called directly, or its name is sent and its box is in use.
typedef struct Demand {
    ProgramBuilder *program;
    Nyash *nyash;
    Table functions; // To Functions, by their names in MIR.
    Table methods;   // To those that are methods, by the name that is sent.
    Table boxes;     // To the imported Boxes, by their names in MIR.
    Table sent;
    Table in_use; // These three are sets of addresses.
    Table born;
    Table wanted;
    Functions queue;
    bool sends_any; // Reflection asks for a method by a computed name.
} Demand;

static bool is_imported(const File *file) {
    return file->is_nyash && file->is_imported && !file->is_wanted_whole;
}

// Gives whether it is new there.
static bool add_once(Demand *demand, Table *set, void *address) {
    if (table_get(set, TABLE_KEY(address)))
        return false;
    table_set(demand->nyash->session->arena, set, TABLE_KEY(address), address);
    return true;
}

static Functions functions_in(const Table *index, const char *name) {
    const Functions *functions = table_get(index, text_of(name));
    return functions ? *functions : (Functions){0};
}

static void index_function(Demand *demand, Table *index, const char *name, Function *function) {
    Arena *arena = demand->nyash->session->arena;
    Functions *namesakes = table_get(index, text_of(name));
    if (!namesakes) {
        namesakes = ARENA_NEW(arena, Functions);
        table_set(arena, index, text_of(name), namesakes);
    }
    VECTOR_PUSH(arena, namesakes, function);
}

static void want(Demand *demand, Function *function) {
    if (function->body && function->mir && add_once(demand, &demand->wanted, function))
        VECTOR_PUSH(demand->nyash->session->arena, &demand->queue, function);
}

static void want_all(Demand *demand, Functions functions) {
    VECTOR_EACH (function, &functions)
        want(demand, *function);
}

static void want_births(Demand *demand, Box *box) {
    if (!add_once(demand, &demand->born, box))
        return;
    VECTOR_EACH (ancestor, &box->lineage)
        want_all(demand, (*ancestor)->births);
    if (box->file->is_nyash)
        ny_lower_wrapping_births(demand->program, box);
    else
        VECTOR_EACH (parent, &box->parents)
            want_births(demand, *parent);
}

static void use_box(Demand *demand, Box *box) {
    want_births(demand, box);
    VECTOR_EACH (ancestor, &box->lineage)
        if (add_once(demand, &demand->in_use, *ancestor))
            VECTOR_EACH (method, &(*ancestor)->methods)
                if (demand->sends_any || set_has(&demand->sent, (*method)->name))
                    want(demand, *method);
}

static void use_box_named(Demand *demand, const char *name) {
    Box *box = table_get(&demand->boxes, text_of(name));
    if (box)
        use_box(demand, box);
}

static void note_send(Demand *demand, const char *name) {
    if (set_has(&demand->sent, name))
        return;
    set_add(demand->nyash, &demand->sent, name);
    Functions methods = functions_in(&demand->methods, name);
    VECTOR_EACH (method, &methods)
        if (table_get(&demand->in_use, TABLE_KEY((*method)->box)))
            want(demand, *method);
}

static void note_any_send(Demand *demand) {
    if (demand->sends_any)
        return;
    demand->sends_any = true;
    VECTOR_EACH (box, &demand->nyash->all_boxes)
        if (table_get(&demand->in_use, TABLE_KEY(*box)))
            want_all(demand, (*box)->methods);
}

// A program's own function of such a name hides the built-in one.
static bool reflects_on_methods(const Demand *demand, const MirInstruction *call) {
    return ny_reflects_on_methods(call->name) &&
           (call->builtin || functions_in(&demand->functions, call->name).count == 0);
}

static void note_reflection(Demand *demand, const MirInstruction *call) {
    if (call->operands.count > 1 && call->operands.items[1].kind == MIR_OPERAND_STRING)
        note_send(demand, call->operands.items[1].string.bytes);
    else
        note_any_send(demand);
}

// Another language may call an inherited method by the child's name.
static void note_call(Demand *demand, const MirInstruction *call) {
    want_all(demand, functions_in(&demand->functions, call->name));
    if (reflects_on_methods(demand, call))
        note_reflection(demand, call);
    const char *dot = strrchr(call->name, '.');
    if (dot && !ny_file_of(demand->nyash, call->location.source)->is_nyash)
        want_all(demand, functions_in(&demand->methods, dot + 1));
}

// Whether nothing can be sent to the first operand because of this instruction. In a static box
// without children, `me` is a constant, which shows wherever it is passed on.
static bool keeps_receiver_hidden(const Demand *demand, const MirInstruction *instruction) {
    if (instruction->form == MIR_BOXCALL_GET || instruction->form == MIR_BOXCALL_SET)
        return true;
    if (instruction->form != MIR_CALL_FUNCTION)
        return false;
    Functions callees = functions_in(&demand->functions, instruction->name);
    const Box *box = callees.count > 0 ? callees.items[0]->box : NULL;
    return box && box->kind == BOX_STATIC && !box->has_children;
}

static void note_operands(Demand *demand, MirOperands operands, size_t first) {
    for (size_t i = first; i < operands.count; i++)
        if (operands.items[i].kind == MIR_OPERAND_STATIC)
            use_box_named(demand, operands.items[i].name);
}

static void note_instruction(Demand *demand, const MirInstruction *instruction) {
    if (instruction->form == MIR_CALL_FUNCTION || instruction->form == MIR_CALL_BIND)
        note_call(demand, instruction);
    else if (instruction->form == MIR_CALL_NEW || instruction->form == MIR_CALL_ALLOC)
        use_box_named(demand, instruction->name);
    else if (instruction->form == MIR_BOXCALL_METHOD)
        note_send(demand, instruction->name);
    note_operands(demand, instruction->operands, keeps_receiver_hidden(demand, instruction));
    for (size_t i = 0; i < mir_edge_count(instruction); i++)
        note_operands(demand, instruction->edges[i].arguments, 0);
}

static void note_function(Demand *demand, const MirFunction *function) {
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            note_instruction(demand, instruction);
}

static void offer_functions(Demand *demand, const File *file, Functions functions) {
    VECTOR_EACH (each, &functions) {
        Function *function = *each;
        if (!function->body || !function->mir)
            continue;
        index_function(demand, &demand->functions, function->mir->name, function);
        if (function->box)
            index_function(demand, &demand->methods, function->name, function);
        bool is_test =
            demand->nyash->runs_tests && !file->is_standard && mir_names_test(function->name);
        if (!is_imported(file) || function->is_exported || is_test)
            want(demand, function);
    }
}

// Every static box is born, and a box's text or address is asked for without a call that says so.
static void offer_declarations(Demand *demand) {
    Nyash *nyash = demand->nyash;
    note_send(demand, "toString");
    note_send(demand, "str");
    note_send(demand, MIR_ADDRESS_METHOD);
    note_send(demand, MIR_FUNCTION_METHOD);
    VECTOR_EACH (file, &nyash->files) {
        VECTOR_EACH (box, &(*file)->boxes)
            offer_functions(demand, *file, (*box)->methods);
        offer_functions(demand, *file, (*file)->functions);
    }
    VECTOR_EACH (each, &nyash->all_boxes) {
        Box *box = *each;
        if (!box->mir)
            continue;
        if (!is_imported(box->file)) {
            use_box(demand, box);
            continue;
        }
        table_set(nyash->session->arena, &demand->boxes, text_of(box->mir->name), box);
        if (box->mir->is_static)
            want_births(demand, box);
    }
}

static void lower_queue(Demand *demand) {
    for (size_t i = 0; i < demand->queue.count; i++) {
        Function *function = demand->queue.items[i];
        ny_lower_function(demand->program, function);
        note_function(demand, function->mir);
    }
    demand->queue.count = 0;
}

// A function `main` either is the entry point, or has been renamed to make way for it.
static void lower_entry(Demand *demand) {
    ny_lower_entry(demand->program);
    Functions mains = functions_in(&demand->functions, "main");
    VECTOR_EACH (main, &mains)
        if (string_equal((*main)->mir->name, "main"))
            want(demand, *main);
        else
            index_function(demand, &demand->functions, (*main)->mir->name, *main);
}

static void drop_unlowered(Nyash *nyash) {
    MirProgram *program = nyash->program;
    size_t kept = 0;
    VECTOR_EACH (function, &program->functions)
        if ((*function)->blocks.count > 0 || (*function)->kind == MIR_FUNCTION_EXTERN ||
            !ny_file_of(nyash, (*function)->location.source)->is_nyash)
            program->functions.items[kept++] = *function;
    program->functions.count = kept;
}

// Lambdas, added births and the entry point are new functions, which `next` reaches in its turn.
static void lower_functions(ProgramBuilder *program) {
    Nyash *nyash = program->nyash;
    Demand demand = {.program = program, .nyash = nyash};
    offer_declarations(&demand);
    lower_queue(&demand);
    lower_entry(&demand);
    for (size_t next = 0; next < nyash->program->functions.count; next++) {
        note_function(&demand, nyash->program->functions.items[next]);
        lower_queue(&demand);
    }
    drop_unlowered(nyash);
}

static bool reveals_lifetimes(const Builtin *builtin) {
    return builtin->receiver == BUILTIN_NONE &&
           (builtin->result == BUILTIN_WEAK || builtin->result == BUILTIN_FOREIGN);
}

static bool lifetimes_matter(const Nyash *nyash) {
    for (size_t i = 0; i < builtin_count; i++)
        if (reveals_lifetimes(&builtins[i]) && set_has(&nyash->mentions, builtins[i].name))
            return true;
    return nyash->program->plugins.count > 0 || set_has(&nyash->methods.known, MIR_ADDRESS_METHOD);
}

void nyash_lower(Nyash *nyash) {
    if (nyash->files.count == 0)
        return;
    ProgramBuilder program = {.nyash = nyash, .lifetimes_matter = lifetimes_matter(nyash)};
    ny_declare_in_mir(nyash);
    lower_functions(&program);
    ny_protect_builtins(&program);
}
