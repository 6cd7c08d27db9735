// Questions about an instruction's words, operands and types.
#include "rewriter/ptx.h"

#include "support/memory.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *names, *cppType;
    int bits;
} PtxType;

static const PtxType ptxTypes[] = {
    {"pred", "bool", 1},
    {"s8", "signed char", 8},
    {"u8 b8", "unsigned char", 8},
    {"s16", "short", 16},
    {"u16 b16 f16 bf16", "unsigned short", 16},
    {"s32", "int", 32},
    {"u32 b32 f16x2 bf16x2 tf32", "unsigned", 32},
    {"s64", "long long", 64},
    {"u64 b64", "unsigned long long", 64},
    {"f32", "float", 32},
    {"f64", "double", 64},
};

bool isListed(const char *word, const char *choices) {
    return hasWord(choices, word, strlen(word));
}

const char *modifierAmong(const Instruction *instruction, const char *choices) {
    for (size_t i = 0; i < instruction->modifiers.count; i++)
        if (isListed(instruction->modifiers.items[i], choices))
            return instruction->modifiers.items[i];
    return NULL;
}

const char *spellingWithout(const Instruction *instruction, const char *ignored) {
    const char *spelling = instruction->opcode;
    for (size_t i = 0; i < instruction->modifiers.count; i++)
        if (!isListed(instruction->modifiers.items[i], ignored))
            spelling = format("%s.%s", spelling, instruction->modifiers.items[i]);
    return spelling;
}

bool hasOnlyModifiers(const Instruction *instruction, const char *allowed) {
    return equal(spellingWithout(instruction, allowed), instruction->opcode);
}

bool hasOperands(const Instruction *instruction, const char *forms) {
    if (instruction->operands.count != strlen(forms))
        return false;
    for (size_t i = 0; forms[i]; i++) {
        const PtxOperand *operand = &instruction->operands.items[i];
        if (operand->isAddress != (forms[i] == 'a') ||
            (forms[i] != 'v' && operand->parts.count != 1))
            return false;
    }
    return true;
}

const char *operandAt(const Instruction *instruction, size_t index) {
    return instruction->operands.items[index].parts.items[0];
}

static PtxType findPtxType(const char *name) {
    for (size_t i = 0; i < COUNT_OF(ptxTypes); i++)
        if (isListed(name, ptxTypes[i].names))
            return ptxTypes[i];
    return (PtxType){0};
}

const char *cppTypeOf(const char *ptxType) {
    return findPtxType(ptxType).cppType;
}

int bitsInType(const char *ptxType) {
    return findPtxType(ptxType).bits;
}

const char *formatOfType(const char *ptxType) {
    Text name = emptyText();
    addString(&name, "CUEMU_");
    for (const char *c = ptxType; *c && *c != 'x'; c++)
        addChar(&name, (char)toupper((unsigned char)*c));
    return name.data;
}

const char *valueOfBits(const char *ptxType, const char *bits) {
    return format("::cuemu::fromRegister<%s>(%s)", cppTypeOf(ptxType), bits);
}

const char *assignBits(const char *destination, const char *value) {
    return format("%s = ::cuemu::toRegister(%s);", destination, value);
}
