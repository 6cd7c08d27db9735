// The instructions that compute one register from others, as a table of C++ expressions.
#include "rewriter/ptx.h"

#include "support/memory.h"

#include <string.h>

// In an expression, $1 is the first source as a value of the instruction's type, and #1 its bits,
// in which sums wrap around. $B is the type's width, $F its letter in __fadd_rz, and $R the _rz.
// The result is cut to the type unless the expression begins with =.
typedef struct {
    const char *spellings, *types, *expression;
} Formula;

#define REALS "f32 f64 " PTX_SMALL_FLOATS
#define ORDERED PTX_INTEGERS " f32 f64 f16 bf16"
#define HIGH_HALF "($1 * __extension__ __int128(1) * $2 >> $B)"
#define HIGH_HALF_64 "::__umul64hi($1, $2)"
#define SHIFT "(unsigned(#2) < $B ? unsigned(#2) : $B - 1)"
#define WIDE(sum) "__extension__ static_cast<unsigned __int128>" sum
#define WITH_CARRY(sum) "__extension__({ auto sum = " sum "; cuemuCarry = (sum >> $B) & 1; sum; })"

static const Formula formulas[] = {
    {"mov", PTX_INTEGERS " " PTX_BITS " f32 f64 pred", "$1"},
    {"selp", PTX_INTEGERS " " PTX_BITS " f32 f64", "#3 ? $1 : $2"},

    {"add", PTX_INTEGERS, "#1 + #2"},
    {"sub", PTX_INTEGERS, "#1 - #2"},
    {"mul.lo", PTX_INTEGERS, "#1 * #2"},
    {"mad.lo", PTX_INTEGERS, "#1 * #2 + #3"},
    {"mul.hi", "u64", HIGH_HALF_64},
    {"mul.hi", PTX_INTEGERS, HIGH_HALF},
    {"mad.hi", "u64", HIGH_HALF_64 " + #3"},
    {"mad.hi", PTX_INTEGERS, HIGH_HALF " + #3"},
    {"mul.wide", "s16 s32 u16 u32", "=::uint64_t($1) * ::uint64_t($2)"},
    {"mad.wide", "s16 s32 u16 u32", "=::uint64_t($1) * ::uint64_t($2) + #3"},
    {"div", PTX_INTEGERS, "$2 ? __extension__ __int128($1) / $2 : -1"},
    {"rem", PTX_INTEGERS, "$2 ? __extension__ __int128($1) % $2 : -1"},
    {"abs", "s16 s32 s64", "$1 < 0 ? 0 - #1 : #1"},
    {"neg", "s16 s32 s64", "0 - #1"},
    {"min", PTX_INTEGERS, "$1 < $2 ? $1 : $2"},
    {"max", PTX_INTEGERS, "$1 < $2 ? $2 : $1"},
    {"add.cc", "u32 u64", WITH_CARRY(WIDE("($1) + $2"))},
    {"sub.cc", "u32 u64", WITH_CARRY(WIDE("($1) - $2"))},
    {"addc.cc", "u32 u64", WITH_CARRY(WIDE("($1) + $2 + cuemuCarry"))},
    {"subc.cc", "u32 u64", WITH_CARRY(WIDE("($1) - $2 - cuemuCarry"))},
    {"addc", "u32 u64", "#1 + #2 + cuemuCarry"},
    {"subc", "u32 u64", "#1 - #2 - cuemuCarry"},

    {"and", PTX_BITS " pred", "#1 & #2"},
    {"or", PTX_BITS " pred", "#1 | #2"},
    {"xor", PTX_BITS " pred", "#1 ^ #2"},
    {"not", PTX_BITS, "~#1"},
    {"not cnot", PTX_BITS " pred", "!$1"},
    {"shl", PTX_BITS, "unsigned(#2) < $B ? #1 << " SHIFT " : 0"},
    {"shr", "s16 s32 s64", "$1 >> " SHIFT},
    {"shr", PTX_BITS " u16 u32 u64", "unsigned(#2) < $B ? $1 >> " SHIFT " : 0"},
    {"shf.l.wrap", "b32", "::__funnelshift_l($1, $2, $3)"},
    {"shf.r.wrap", "b32", "::__funnelshift_r($1, $2, $3)"},
    {"shf.l.clamp", "b32", "::__funnelshift_lc($1, $2, $3)"},
    {"shf.r.clamp", "b32", "::__funnelshift_rc($1, $2, $3)"},
    {"popc", "b32 b64", "::__popcll($1)"},
    {"clz", "b32 b64", "::__clzll($1) - (64 - $B)"},
    {"brev", "b32 b64", "::__brevll($1) >> (64 - $B)"},
    {"bfind", "u32 u64", "=unsigned(63 - ::__clzll($1))"},
    {"bfe", "u32 u64", "::cuemuExtractBits(#1, #2, #3, $B, 0)"},
    {"bfe", "s32 s64", "::cuemuExtractBits(#1, #2, #3, $B, 1)"},
    {"bfi", "b32 b64", "::cuemuInsertBits(#1, #2, #3, #4)"},
    {"prmt", "b32", "::cuemuPermuteBytes($1, $2, $3)"},
    {"lop3", "b32", "::cuemuLookUpBits($1, $2, $3, $4)"},

    {"add add.rn", REALS, "$1 + $2"},
    {"sub sub.rn", REALS, "$1 - $2"},
    {"mul mul.rn", REALS, "$1 * $2"},
    {"fma.rn mad.rn", REALS, "::std::fma($1, $2, $3)"},
    {"div.rn div.full div.approx", "f32 f64", "$1 / $2"},
    {"rcp.rn rcp.approx", "f32 f64", "1 / $1"},
    {"sqrt.rn sqrt.approx", "f32 f64", "::std::sqrt($1)"},
    {"add.rz add.rm add.rp", "f32 f64", "::__$Fadd$R($1, $2)"},
    {"sub.rz sub.rm sub.rp", "f32 f64", "::__$Fsub$R($1, $2)"},
    {"mul.rz mul.rm mul.rp", "f32 f64", "::__$Fmul$R($1, $2)"},
    {"div.rz div.rm div.rp", "f32 f64", "::__$Fdiv$R($1, $2)"},
    {"fma.rz fma.rm fma.rp", "f32", "::__fmaf$R($1, $2, $3)"},
    {"fma.rz fma.rm fma.rp", "f64", "::__fma$R($1, $2, $3)"},
    {"abs", REALS, "::std::fabs($1)"},
    {"neg", REALS, "-$1"},
    {"min", REALS, "$1 == $2 && ::std::signbit($2) ? $2 : $1 == $2 ? $1 : ::std::fmin($1, $2)"},
    {"max", REALS, "$1 == $2 && ::std::signbit($1) ? $2 : $1 == $2 ? $1 : ::std::fmax($1, $2)"},
    {"copysign", "f32 f64", "::std::copysign($2, $1)"},
    {"rsqrt.approx", "f32 f64", "1 / ::std::sqrt($1)"},
    {"sin.approx", "f32", "::std::sin($1)"},
    {"cos.approx", "f32", "::std::cos($1)"},
    {"lg2.approx", "f32", "::std::log2($1)"},
    {"ex2.approx", "f32 " PTX_SMALL_FLOATS, "::std::exp2($1)"},
    {"tanh.approx", "f32 " PTX_SMALL_FLOATS, "::std::tanh($1)"},

    {"setp.eq", ORDERED " " PTX_BITS, "=$1 == $2"},
    {"setp.ne", PTX_INTEGERS " " PTX_BITS, "=$1 != $2"},
    {"setp.ne", ORDERED, "=$1 < $2 || $1 > $2"},
    {"setp.neu", ORDERED, "=$1 != $2"},
    {"setp.lt setp.lo", ORDERED, "=$1 < $2"},
    {"setp.le setp.ls", ORDERED, "=$1 <= $2"},
    {"setp.gt setp.hi", ORDERED, "=$1 > $2"},
    {"setp.ge setp.hs", ORDERED, "=$1 >= $2"},
};

static const char *flushed(const Instruction *instruction, const char *value) {
    return modifierAmong(instruction, "ftz") ? format("::cuemuFlushToZero(%s)", value) : value;
}

// Small floating-point numbers are worked on as doubles. `shift` chooses one of a pair.
static const char *sourceValue(const Instruction *instruction, const char *type, size_t index,
                               int shift) {
    const char *bits = operandAt(instruction, index);
    if (isListed(type, PTX_SMALL_FLOATS))
        return format("::cuemuWiden(%s, unsigned(%s >> %d))", formatOfType(type), bits, shift);
    return equal(type, "f32") ? flushed(instruction, valueOfBits(type, bits))
                              : valueOfBits(type, bits);
}

static const char *roundingSuffix(const Instruction *instruction) {
    return modifierAmong(instruction, "rz")   ? "_rz"
           : modifierAmong(instruction, "rm") ? "_rd"
                                              : "_ru";
}

static const char *fillIn(const char *expression, const Instruction *instruction, int shift) {
    const char *type = instruction->types.items[0];
    Text code = emptyText();
    for (const char *c = expression; *c; c++) {
        if (*c == '#')
            addString(&code, operandAt(instruction, (size_t)(*++c - '0')));
        else if (*c != '$')
            addChar(&code, *c);
        else if (*++c == 'B')
            addString(&code, format("%d", bitsInType(type)));
        else if (*c == 'F')
            addChar(&code, equal(type, "f32") ? 'f' : 'd');
        else if (*c == 'R')
            addString(&code, roundingSuffix(instruction));
        else
            addString(&code, sourceValue(instruction, type, (size_t)(*c - '0'), shift));
    }
    return code.data;
}

static const char *formsOfFormula(const char *expression) {
    size_t count = 1;
    for (const char *c = expression; (c = strpbrk(c, "$#")) != NULL; c++)
        if (c[1] >= '1' && c[1] <= '4' && (size_t)(c[1] - '0') >= count)
            count = (size_t)(c[1] - '0') + 1;
    return copyBytes("rrrrr", count);
}

static const char *finishedFloat(const Instruction *instruction, const char *value) {
    value = flushed(instruction, format("float(%s)", value));
    return modifierAmong(instruction, "sat") ? format("::__saturatef(%s)", value) : value;
}

static const char *narrowed(const char *type, const char *value) {
    return format("::cuemuNarrow(%s, %s)", formatOfType(type), value);
}

static const char *resultOfFormula(const char *expression, const Instruction *instruction) {
    const char *type = instruction->types.items[0];
    if (*expression == '=')
        return fillIn(expression + 1, instruction, 0);
    const char *value = fillIn(expression, instruction, 0);
    if (endsWith(type, "x2"))
        return format("%s | %s << 16", narrowed(type, value),
                      narrowed(type, fillIn(expression, instruction, 16)));
    if (isListed(type, PTX_SMALL_FLOATS))
        return narrowed(type, value);
    return equal(type, "f32") ? finishedFloat(instruction, value)
                              : format("static_cast<%s>(%s)", cppTypeOf(type), value);
}

// mov.b64 d, {low, high} and mov.b64 {low, high}, a.
static const char *translatePacking(const Instruction *instruction) {
    bool packs = hasOperands(instruction, "rv");
    Strings parts = instruction->operands.items[packs].parts;
    int width = bitsInType(instruction->types.items[0]) / (int)parts.count;
    if ((parts.count != 2 && parts.count != 4) || width < 8)
        return NULL;
    const char *type = format("b%d", width), *code = "";
    for (size_t i = 0; i < parts.count; i++) {
        int shift = (int)i * width;
        code = packs ? format("%s | ::uint64_t(%s) << %d", code, valueOfBits(type, parts.items[i]),
                              shift)
                     : format("%s %s = %s;", code, parts.items[i],
                              valueOfBits(type, format("whole >> %d", shift)));
    }
    return packs ? format("%s = 0%s;", operandAt(instruction, 0), code)
                 : format("::uint64_t whole = %s;%s", operandAt(instruction, 1), code);
}

static const char *translateDotProduct(const Instruction *instruction) {
    Strings types = instruction->types;
    if (types.count != 2 || instruction->modifiers.count || !hasOperands(instruction, "rrrr"))
        return NULL;
    const char *sum = operandAt(instruction, 3), *bytes[2];
    for (int shift = 0; shift < 32; shift += 8) {
        for (size_t i = 0; i < 2; i++)
            bytes[i] = valueOfBits(equal(types.items[i], "s32") ? "s8" : "u8",
                                   format("%s >> %d", operandAt(instruction, i + 1), shift));
        sum = format("%s + ::uint64_t(%s * %s)", sum, bytes[0], bytes[1]);
    }
    return assignBits(operandAt(instruction, 0), format("unsigned(%s)", sum));
}

const char *translateArithmetic(const Instruction *instruction) {
    if (equal(instruction->opcode, "dp4a"))
        return translateDotProduct(instruction);
    if (instruction->types.count != 1)
        return NULL;
    const char *type = instruction->types.items[0];
    const char *spelling = spellingWithout(instruction, equal(type, "f32") ? "ftz sat" : "");
    if (equal(spelling, "mov") && !hasOperands(instruction, "rr") &&
        (hasOperands(instruction, "rv") || hasOperands(instruction, "vr")))
        return translatePacking(instruction);
    for (const Formula *formula = formulas; formula < formulas + COUNT_OF(formulas); formula++)
        if (isListed(spelling, formula->spellings) && isListed(type, formula->types) &&
            hasOperands(instruction, formsOfFormula(formula->expression)))
            return assignBits(operandAt(instruction, 0),
                              resultOfFormula(formula->expression, instruction));
    return NULL;
}

// ---- cvt ----

static const char *convertToSmallFloat(const Instruction *instruction, const char *to,
                                       const char *from) {
    bool isPair = endsWith(to, "x2");
    if (!hasOnlyModifiers(instruction, "rn") || !hasOperands(instruction, isPair ? "rrr" : "rr"))
        return NULL;
    const char *first = narrowed(to, format("double(%s)", sourceValue(instruction, from, 1, 0)));
    return isPair
               ? format("%s << 16 | %s", first, narrowed(to, sourceValue(instruction, from, 2, 0)))
               : first;
}

static const char *convertValue(const Instruction *instruction, const char *to, const char *from) {
    if (isListed(to, PTX_SMALL_FLOATS))
        return convertToSmallFloat(instruction, to, from);
    if (!hasOperands(instruction, "rr"))
        return NULL;
    const char *value = sourceValue(instruction, from, 1, 0);
    if (equal(to, "tf32"))
        return equal(spellingWithout(instruction, ""), "cvt.rna")
                   ? format("::cuemuRoundToTf32(%s)", value)
                   : NULL;
    const char *whole = modifierAmong(instruction, "rni rzi rmi rpi");
    if (whole)
        value = format("::std::%s(%s)",
                       whole[1] == 'n'   ? "rint"
                       : whole[1] == 'z' ? "trunc"
                       : whole[1] == 'm' ? "floor"
                                         : "ceil",
                       value);
    if (equal(to, "f32"))
        return hasOnlyModifiers(instruction, "rn rni rzi rmi rpi ftz sat")
                   ? finishedFloat(instruction, value)
                   : NULL;
    if (whole && bitsInType(to) < 32) // By way of 32 bits, so that NaN gives 0.
        value = format("float(::cuemu::clampTo<int>(%s))", value);
    if (whole && !equal(to, "f64"))
        return hasOnlyModifiers(instruction, "rni rzi rmi rpi ftz sat") &&
                       (bitsInType(to) >= 32 || equal(from, "f32"))
                   ? format("::cuemu::clampTo<%s>(%s)", cppTypeOf(to), value)
                   : NULL;
    return hasOnlyModifiers(instruction, "rn rni rzi rmi rpi")
               ? format("static_cast<%s>(%s)", cppTypeOf(to), value)
               : NULL;
}

const char *translateConversion(const Instruction *instruction) {
    Strings types = instruction->types;
    if (!equal(instruction->opcode, "cvt") || types.count != 2 ||
        !isListed(types.items[1], ORDERED " s8 u8"))
        return NULL;
    const char *value = convertValue(instruction, types.items[0], types.items[1]);
    return value ? assignBits(operandAt(instruction, 0), value) : NULL;
}
