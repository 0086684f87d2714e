#include "nyash/lower/claims.h"

#include "nyash/lower/builder.h"

typedef struct RegisterKey {
    const MirFunction *function;
    uint64_t reg;
} RegisterKey;

void nyash_want_claims(Nyash *nyash) {
    nyash->claims = ARENA_NEW(nyash->session->arena, Table);
}

bool nyash_has_claims(const Nyash *nyash) {
    return nyash->claims && nyash->claims->count > 0;
}

// Gives false for a type that says nothing of values, such as an interface.
static bool add_claim(Nyash *nyash, Text key, const char *written, const char *subject,
                      Location at) {
    Arena *arena = nyash->session->arena;
    NyashType type = ny_guess_type(nyash, written, at);
    if (type.kind == MIR_TYPE_ANY)
        return false;
    Claim claim = {ny_lower_type(type), written, subject, at};
    claim.type.box = type.box ? type.box->mir : NULL;
    table_set(arena, nyash->claims, key, arena_copy(arena, &claim, 1, sizeof claim));
    return true;
}

static const char *quoted(const Nyash *nyash, const char *name) {
    return string_format(nyash->session->arena, "'%s'", name);
}

bool ny_claim_register(FunctionBuilder *builder, const Variable *variable, MirRegister reg) {
    Nyash *nyash = builder->nyash;
    RegisterKey key = {builder->function, reg};
    return nyash->claims && variable->type &&
           add_claim(nyash, TABLE_KEY(key), variable->type, quoted(nyash, variable->name),
                     variable->location);
}

void ny_claim_value(FunctionBuilder *builder, Location at, const Variable *variable,
                    MirRegister reg) {
    if (ny_claim_register(builder, variable, reg))
        ny_emit(
            builder, at, reg,
            (MirInstruction){MIR_COPY, .operands = OPERANDS(mir_register(reg)), .hint = "claim"});
}

void ny_claim_result(FunctionBuilder *builder, const char *type, Location at) {
    RegisterKey key = {builder->function, MIR_NO_REGISTER};
    if (builder->nyash->claims && type)
        add_claim(builder->nyash, TABLE_KEY(key), type, "the result", at);
}

// A variant's fields are claimed by its birth.
void ny_claim_fields(Nyash *nyash, const Box *box) {
    VECTOR_EACH (each, &box->fields) {
        const Field *field = *each;
        if (!nyash->claims || !field->type || field->kind != FIELD_STORED || box->enumeration)
            continue;
        const char *key =
            string_format(nyash->session->arena, "%s.%s", box->mir->name, field->name);
        add_claim(nyash, text_of(key), field->type, quoted(nyash, field->name), field->location);
    }
}

const Claim *nyash_register_claim(const Nyash *nyash, const MirFunction *function,
                                  MirRegister reg) {
    RegisterKey key = {function, reg};
    return table_get(nyash->claims, TABLE_KEY(key));
}

const Claim *nyash_field_claim(const Nyash *nyash, const MirBox *box, const char *field) {
    const Claim *claim = NULL;
    for (size_t i = 0; !claim && i < box->lineage.count; i++)
        claim =
            table_get(nyash->claims, text_of(string_format(nyash->session->arena, "%s.%s",
                                                           box->lineage.items[i]->name, field)));
    return claim;
}

static void remove_copies(MirBlock *block) {
    size_t kept = 0;
    VECTOR_EACH (instruction, &block->instructions)
        if (instruction->opcode != MIR_COPY || !instruction->hint)
            block->instructions.items[kept++] = *instruction;
    block->instructions.count = kept;
}

void nyash_remove_claims(Nyash *nyash) {
    if (nyash_has_claims(nyash))
        VECTOR_EACH (function, &nyash->program->functions)
            VECTOR_EACH (block, &(*function)->blocks)
                remove_copies(*block);
}
