// Inline PTX, between its text and the C++ that takes its place. Every register becomes a uint64_t
// that holds its bits, and every instruction a statement.
#ifndef CUEMU_REWRITER_PTX_H
#define CUEMU_REWRITER_PTX_H

#include "support/text.h"

typedef struct {
    Strings parts; // A C++ expression for each register of {a, b} or a|b; otherwise just one.
    bool isAddress;
} PtxOperand;

// ld.global.v2.f32 has the opcode ld, the type f32, and two modifiers.
typedef struct {
    const char *opcode;
    Strings modifiers, types;
    struct {
        PtxOperand *items;
        size_t count;
    } operands;
} Instruction;

// ptx_syntax.c: the statements for this text, in which %0 is cuemuOperand0. If the emulator lacks
// some part of it, the result is NULL and `lacking` names that part.
const char *translatePtx(const char *text, size_t operandCount, const char **lacking);

// Each gives the statement for an instruction of its kind, or NULL. One with a modifier that is
// not understood is of no kind.
const char *translateArithmetic(const Instruction *instruction);
const char *translateConversion(const Instruction *instruction);
const char *translateAccess(const Instruction *instruction);
const char *translateTeamwork(const Instruction *instruction);

// ptx_instruction.c: what those have in common. Lists of words are separated by spaces.
bool isListed(const char *word, const char *choices);
const char *modifierAmong(const Instruction *instruction, const char *choices); // Or NULL.
bool hasOnlyModifiers(const Instruction *instruction, const char *allowed);
// The opcode and the modifiers but for those ignored, with dots between them.
const char *spellingWithout(const Instruction *instruction, const char *ignored);
// One letter for each operand: r for a register or number, a for an address, v for any vector.
bool hasOperands(const Instruction *instruction, const char *forms);
const char *operandAt(const Instruction *instruction, size_t index);

// NULL if the word is no type. The small floating-point types count as their bits.
const char *cppTypeOf(const char *ptxType);
int bitsInType(const char *ptxType);
const char *formatOfType(const char *ptxType); // CUEMU_F16 for f16 and for f16x2.
const char *valueOfBits(const char *ptxType, const char *bits);
const char *assignBits(const char *destination, const char *value);

#define PTX_PREDICATE "cuemuPredicate" // The name of a predicate's variable begins with this.
#define PTX_INTEGERS "s16 s32 s64 u16 u32 u64"
#define PTX_BITS "b16 b32 b64"
#define PTX_SMALL_FLOATS "f16 f16x2 bf16 bf16x2"

#endif
