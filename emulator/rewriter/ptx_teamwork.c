// The instructions that threads carry out together: barriers, shuffles, votes, and those of the
// tensor cores.
#include "rewriter/ptx.h"

#include "support/memory.h"

#include <string.h>

// A digit after # stands for the bits of that operand.
static const struct {
    const char *spellings, *forms, *statement;
} teamStatements[] = {
    {"bar.sync barrier.sync", "r", "::__syncthreads();"},
    {"bar.sync barrier.sync", "rr", "::cuemuNamedBarrier(unsigned(#0), unsigned(#1), 1);"},
    {"bar.arrive barrier.arrive", "rr", "::cuemuNamedBarrier(unsigned(#0), unsigned(#1), 0);"},
    {"bar.warp.sync", "r", "::__syncwarp(unsigned(#0));"},
    {"barrier.cluster.arrive", "", ""},
    {"barrier.cluster.wait", "", "::cuemuClusterBarrier();"},
    {"griddepcontrol.wait griddepcontrol.launch_dependents", "", ""},
    {"activemask", "r", "#0 = ::__activemask();"},
    {"vote.sync.ballot", "rrr", "#0 = ::__ballot_sync(unsigned(#2), #1 != 0);"},
    {"vote.sync.any", "rrr", "#0 = ::__any_sync(unsigned(#2), #1 != 0);"},
    {"vote.sync.all", "rrr", "#0 = ::__all_sync(unsigned(#2), #1 != 0);"},
    {"vote.sync.uni", "rrr", "#0 = ::__uni_sync(unsigned(#2), #1 != 0);"},
    {"movmatrix.sync.m8n8.trans", "rr", "#0 = ::cuemu::transposed(unsigned(#1));"},
    {"nanosleep", "r", "::cuemuSleep(unsigned(#0));"},
    {"trap", "", "::cuemuTrap();"},
};

static const char *withOperands(const char *statement, const Instruction *instruction) {
    Text code = emptyText();
    for (const char *c = statement; *c; c++)
        if (*c == '#')
            addString(&code, operandAt(instruction, (size_t)(*++c - '0')));
        else
            addChar(&code, *c);
    return code.data;
}

// shfl.sync.up d|p, value, lane, limits, mask. `limits` holds the segments' mask above a last lane.
static const char *translateShuffle(const Instruction *instruction) {
    const char *mode = modifierAmong(instruction, "up down bfly idx");
    if (!mode || !modifierAmong(instruction, "sync") || !hasOperands(instruction, "vrrrr"))
        return NULL;
    const char *source = equal(mode, "up")     ? "lane - by"
                         : equal(mode, "down") ? "lane + by"
                         : equal(mode, "bfly") ? "lane ^ by"
                                               : "(lane & segment) | (by & ~segment)";
    Strings results = instruction->operands.items[0].parts;
    return withOperands(
        format("int lane = int(::cuemuLaneId()), by = #2 & 31, segment = #3 >> 8 & 31;"
               " int limit = (lane & segment) | int(#3 & 31 & ~segment), source = %s;"
               " bool inside = source %s limit;"
               " #0 = ::cuemu::shuffle(\"shfl.sync\", unsigned(#4), #1, inside ? source : lane);"
               " %s = inside;",
               source,
               equal(mode, "up") ? ">=" : "<=", results.count > 1 ? results.items[1] : "cuemuSink"),
        instruction);
}

static const char *translateWarpReduction(const Instruction *instruction) {
    const char *operation = modifierAmong(instruction, "add min max and or xor");
    if (!operation || instruction->types.count != 1 || !hasOperands(instruction, "rrr") ||
        !isListed(instruction->types.items[0], "u32 s32 b32"))
        return NULL;
    return assignBits(operandAt(instruction, 0),
                      format("::__reduce_%s_sync(unsigned(%s), %s)", operation,
                             operandAt(instruction, 2),
                             valueOfBits(instruction->types.items[0], operandAt(instruction, 1))));
}

static const char *gatherRegisters(const char *array, const char *type, Strings registers) {
    const char *values = "";
    for (size_t i = 0; i < registers.count; i++)
        values = format("%s%s, ", values, valueOfBits(type, registers.items[i]));
    return format("const %s %s[] = {%s};", cppTypeOf(type), array, values);
}

static const char *scatterRegisters(const char *array, Strings registers) {
    const char *code = "";
    for (size_t i = 0; i < registers.count; i++)
        code = format("%s %s = %s[%zu];", code, registers.items[i], array, i);
    return code;
}

static const char *translateMatrixMove(const Instruction *instruction) {
    bool loads = equal(instruction->opcode, "ldmatrix");
    const char *count = modifierAmong(instruction, "x1 x2 x4");
    if (!count || !hasOperands(instruction, loads ? "va" : "av") ||
        !hasOnlyModifiers(instruction, "sync aligned m8n8 x1 x2 x4 trans shared"))
        return NULL;
    Strings registers = instruction->operands.items[!loads].parts;
    if (registers.count != (size_t)(count[1] - '0'))
        return NULL;
    const char *arguments =
        format("words, %zu, %d, %s", registers.count, modifierAmong(instruction, "trans") != NULL,
               operandAt(instruction, loads));
    if (loads)
        return format("unsigned words[4]; ::cuemuLoadMatrices(%s);%s", arguments,
                      scatterRegisters("words", registers));
    return format("%s ::cuemuStoreMatrices(%s);", gatherRegisters("words", "b32", registers),
                  arguments);
}

static const struct {
    const char *shape, *factors, *sums;
    int m, n, k;
} productShapes[] = {
    {"m16n8k16", "f16 bf16", "f32 f16", 16, 8, 16},
    {"m16n8k8", "f16 bf16 tf32", "f32 f16", 16, 8, 8},
    {"m16n8k4", "tf32", "f32", 16, 8, 4},
    {"m8n8k4", "f64", "f64", 8, 8, 4},
    {"m8n8k16", "s8 u8", "s32", 8, 8, 16},
    {"m16n8k16", "s8 u8", "s32", 16, 8, 16},
    {"m16n8k32", "s8 u8", "s32", 16, 8, 32},
};

// The types and the operands both come in the order d, a, b, c.
static const char *translateProduct(const Instruction *instruction, int m, int n, int k) {
    const char *const *types = instruction->types.items;
    const PtxOperand *operands = instruction->operands.items;
    const char *word = equal(types[0], "f64") ? "b64" : "b32";
    const int elements[] = {m * n, m * k, k * n, m * n};
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        if ((int)operands[i].parts.count * bitsInType(word) * 32 !=
            elements[i] * bitsInType(types[i]))
            return NULL;
    return format(
        "%s %s %s %s d[%zu]; ::cuemuMultiply(\"mma.sync\", {%d, %d, %d, %s, %s, %s, %s, %d},"
        " d, a, b, c);%s",
        gatherRegisters("a", word, operands[1].parts),
        gatherRegisters("b", word, operands[2].parts),
        gatherRegisters("c", word, operands[3].parts), cppTypeOf(word), operands[0].parts.count, m,
        n, k, formatOfType(types[0]), formatOfType(types[1]), formatOfType(types[2]),
        formatOfType(types[3]), modifierAmong(instruction, "satfinite") != NULL,
        scatterRegisters("d", operands[0].parts));
}

static const char *translateMma(const Instruction *instruction) {
    if (instruction->types.count != 4 || !hasOperands(instruction, "vvvv"))
        return NULL;
    const char *const *types = instruction->types.items;
    const char *spelling = spellingWithout(instruction, "sync aligned satfinite rn");
    for (size_t i = 0; i < COUNT_OF(productShapes); i++)
        if (equal(spelling, format("mma.%s.row.col", productShapes[i].shape)) &&
            isListed(types[0], productShapes[i].sums) &&
            isListed(types[3], productShapes[i].sums) &&
            isListed(types[1], productShapes[i].factors) &&
            isListed(types[2], productShapes[i].factors))
            return translateProduct(instruction, productShapes[i].m, productShapes[i].n,
                                    productShapes[i].k);
    return NULL;
}

const char *translateTeamwork(const Instruction *instruction) {
    const char *opcode = instruction->opcode;
    if (equal(opcode, "mma"))
        return translateMma(instruction);
    if (isListed(opcode, "ldmatrix stmatrix"))
        return translateMatrixMove(instruction);
    if (equal(opcode, "shfl"))
        return translateShuffle(instruction);
    if (equal(opcode, "redux"))
        return translateWarpReduction(instruction);
    const char *spelling = spellingWithout(instruction, "cta aligned release acquire relaxed");
    for (size_t i = 0; i < COUNT_OF(teamStatements); i++)
        if (isListed(spelling, teamStatements[i].spellings) &&
            hasOperands(instruction, teamStatements[i].forms))
            return withOperands(teamStatements[i].statement, instruction);
    return NULL;
}
