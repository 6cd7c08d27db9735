// Reads the text of an asm statement. PTX's braces and .reg lines become C++'s braces and
// variables, so the compiler takes care of their scopes.
#include "rewriter/ptx.h"

#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NUMBERED_REGISTERS = 256 };

typedef struct {
    const char *next;
    size_t operandCount;
    Strings registers, predicates;
    bool carryIsSet;
    const char *lacking;
} PtxReader;

static const struct {
    const char *name, *value;
    bool hasAxes;
} specialRegisters[] = {
    {"%tid", "::threadIdx", true},
    {"%ntid", "::blockDim", true},
    {"%ctaid", "::blockIdx", true},
    {"%nctaid", "::gridDim", true},
    {"%clusterid", "::cuemuThisCluster().index", true},
    {"%nclusterid", "::cuemuThisCluster().count", true},
    {"%cluster_ctaid", "::cuemuThisCluster().blockIndex", true},
    {"%cluster_nctaid", "::cuemuThisCluster().shape", true},
    {"%cluster_ctarank", "::cuemuThisCluster().rank", false},
    {"%cluster_nctarank", "::cuemuThisCluster().blocks", false},
    {"%laneid", "::cuemuLaneId()", false},
    {"%warpid", "::cuemuThreadNumber / 32", false},
    {"%nwarpid", "64", false},
    {"%smid", "::cuemuSmId()", false},
    {"%nsmid", "::cuemuSmCount()", false},
    {"%lanemask_eq", "1U << ::cuemuLaneId()", false},
    {"%lanemask_lt", "(1U << ::cuemuLaneId()) - 1", false},
    {"%lanemask_le", "(2U << ::cuemuLaneId()) - 1", false},
    {"%lanemask_gt", "~1U << ::cuemuLaneId()", false},
    {"%lanemask_ge", "~0U << ::cuemuLaneId()", false},
    {"%clock", "::cuemuClock()", false},
    {"%clock64", "::cuemuClock()", false},
    {"%globaltimer", "::cuemuClock()", false},
    {"%dynamic_smem_size", "::cuemuDynamicSharedBytes()", false},
    {"WARP_SZ", "32", false},
};

static const char *lack(PtxReader *reader, const char *what) {
    reader->lacking = reader->lacking ? reader->lacking : what;
    return "";
}

static void skipPtxBlanks(PtxReader *reader) {
    for (;;) {
        const char *c = reader->next + strspn(reader->next, " \t\r\n"), *end = NULL;
        reader->next = c;
        if (startsWith(c, "//"))
            reader->next += strcspn(c, "\n");
        else if (startsWith(c, "/*") && (end = strstr(c + 2, "*/")))
            reader->next = end + 2;
        else
            return;
    }
}

static bool acceptSign(PtxReader *reader, char sign) {
    skipPtxBlanks(reader);
    bool found = *reader->next == sign;
    reader->next += found;
    return found;
}

static void expectSign(PtxReader *reader, char sign) {
    if (!acceptSign(reader, sign))
        lack(reader, format("this PTX: '%c' is missing before '%.*s'", sign,
                            (int)strcspn(reader->next, ";\n"), reader->next));
}

static const char *readPtxWord(PtxReader *reader) {
    skipPtxBlanks(reader);
    reader->next += startsWith(reader->next, "%%");
    const char *start = reader->next, *c = start;
    while (isalnum((unsigned char)*c) || (*c && strchr("_$%.:", *c)) ||
           (isdigit((unsigned char)*start) && *c == '-' && c[-1] == 'e' && start[1] != 'x'))
        c++;
    reader->next = c;
    return copyBytes(start, (size_t)(c - start));
}

// Two scopes may declare one name, and then get one variable each.
static const char *variableOfRegister(const PtxReader *reader, const char *name) {
    for (size_t i = 0; i < reader->registers.count; i++)
        if (equal(reader->registers.items[i], name))
            return format("%s%zu",
                          hasItem(reader->predicates, name) ? PTX_PREDICATE : "cuemuRegister", i);
    return NULL;
}

// A real number takes the instruction's type. 0f and 0d give a float's and a double's bits.
static const char *bitsOfNumber(const char *sign, const char *number, const char *type) {
    int radix = tolower((unsigned char)number[1]);
    bool isHexReal = number[0] == '0' && (radix == 'f' || radix == 'd');
    if (!isHexReal && (radix == 'x' || !strpbrk(number, ".e")))
        return format("::uint64_t(%s::uint64_t(%s))", sign, number);
    if (isHexReal)
        number = valueOfBits(radix == 'f' ? "f32" : "f64", format("0x%s", number + 2));
    return format("::cuemu::toRegister(%s(%s%s))", bitsInType(type) == 64 ? "double" : "float",
                  sign, number);
}

static const char *bitsOfName(PtxReader *reader, const char *name) {
    if (name[0] == '%' && isdigit((unsigned char)name[1])) {
        char *end;
        size_t index = strtoul(name + 1, &end, 10);
        return index < reader->operandCount && !*end
                   ? format("cuemuOperand%zu", index)
                   : lack(reader, format("this PTX: the asm has no operand %s", name));
    }
    if (variableOfRegister(reader, name))
        return variableOfRegister(reader, name);
    if (equal(name, "_"))
        return "cuemuSink";
    const char *axis = name + strcspn(name, ".");
    for (size_t i = 0; i < COUNT_OF(specialRegisters); i++)
        if (hasWord(specialRegisters[i].name, name, (size_t)(axis - name)) &&
            (specialRegisters[i].hasAxes ? isListed(axis, ".x .y .z") : !*axis))
            return format("::uint64_t(%s%s)", specialRegisters[i].value, axis);
    return lack(reader, format("the PTX name '%s'", name));
}

// Such as (0xf0 & 0xcc) | 0xaa, which means the same in C++. NULL if none comes next.
static const char *readConstantExpression(PtxReader *reader) {
    skipPtxBlanks(reader);
    const char *text =
        copyBytes(reader->next, strspn(reader->next, "0123456789abcdefABCDEFxU ()&|^~*<>+-"));
    if (!strpbrk(text, "(&|^~*<>") || isalpha((unsigned char)*text))
        return NULL;
    reader->next += strlen(text);
    return format("::uint64_t(%s)", text);
}

static const char *readPtxValue(PtxReader *reader, const char *type) {
    const char *constant = readConstantExpression(reader);
    if (constant)
        return constant;
    if (acceptSign(reader, '!'))
        return format("::uint64_t(!%s)", bitsOfName(reader, readPtxWord(reader)));
    const char *sign = acceptSign(reader, '-') ? "-" : "", *word = readPtxWord(reader);
    if (isdigit((unsigned char)*word))
        return bitsOfNumber(sign, word, type);
    return *sign ? format("(0 - %s)", bitsOfName(reader, word)) : bitsOfName(reader, word);
}

static PtxOperand readPtxOperand(PtxReader *reader, const char *type) {
    PtxOperand operand = {.isAddress = acceptSign(reader, '[')};
    bool isVector = !operand.isAddress && acceptSign(reader, '{');
    do {
        const char *value = readPtxValue(reader, type);
        while (acceptSign(reader, '+'))
            value = format("(%s + %s)", value, readPtxValue(reader, type));
        addItem(&operand.parts, value);
    } while (acceptSign(reader, isVector || operand.isAddress ? ',' : '|'));
    if (isVector || operand.isAddress)
        expectSign(reader, isVector ? '}' : ']');
    return operand;
}

static const char *declareRegister(PtxReader *reader, const char *name, const char *type) {
    if (!variableOfRegister(reader, name)) {
        addItem(&reader->registers, name);
        if (equal(type, ".pred"))
            addItem(&reader->predicates, name);
    }
    return format("[[maybe_unused]] ::uint64_t %s = 0; ", variableOfRegister(reader, name));
}

// `.reg .b32 a, t<3>` declares a, t0, t1 and t2.
static const char *readRegisters(PtxReader *reader, const char *directive) {
    const char *type = equal(directive, ".reg") ? readPtxWord(reader) : directive + strlen(".reg");
    if (*type != '.' || !cppTypeOf(type + 1))
        return lack(reader, format("PTX registers of type %s", type));
    Text code = emptyText();
    do {
        const char *name = readPtxWord(reader);
        if (!acceptSign(reader, '<')) {
            addString(&code, declareRegister(reader, name, type));
            continue;
        }
        long count = strtol(readPtxWord(reader), NULL, 10);
        for (long i = 0; i < count && i < MOST_NUMBERED_REGISTERS; i++)
            addString(&code, declareRegister(reader, format("%s%ld", name, i), type));
        expectSign(reader, '>');
    } while (acceptSign(reader, ','));
    return code.data;
}

static Instruction splitInstructionName(const char *name) {
    Strings words = split(name, ".");
    Instruction instruction = {.opcode = words.items[0]};
    for (size_t i = 1; i < words.count; i++) {
        const char *word = equal(words.items[i], "shared::cta") ? "shared" : words.items[i];
        if (!startsWith(word, "L1::") && !startsWith(word, "L2::"))
            addItem(cppTypeOf(word) ? &instruction.types : &instruction.modifiers, word);
    }
    return instruction;
}

static const char *readInstruction(PtxReader *reader, const char *name) {
    const char *refusal = format("the PTX instruction %s", name);
    if (endsWith(name, ":") || (endsWith(name, "%") && *reader->next == '=')) // As in `again%=:`.
        return lack(reader, format("labels in PTX (%s)", name));
    if (!isalpha((unsigned char)*name))
        return lack(reader, format("this PTX: '%s%.*s'", name, (int)strcspn(reader->next, ";\n"),
                                   reader->next));
    Instruction instruction = splitInstructionName(name);
    Strings types = instruction.types;
    skipPtxBlanks(reader);
    for (bool more = *reader->next != ';'; more && *reader->next; more = acceptSign(reader, ','))
        APPEND(instruction.operands,
               readPtxOperand(reader, types.count ? types.items[types.count - 1] : "b32"));
    if (strstr(name, ".L2::cache_hint") && instruction.operands.count > 0)
        instruction.operands.count--; // The last is a cache policy, which changes no result.

    const char *(*const translators[])(const Instruction *) = {
        translateArithmetic, translateConversion, translateAccess, translateTeamwork};
    const char *code = NULL;
    for (size_t i = 0; i < COUNT_OF(translators) && !code; i++)
        code = translators[i](&instruction);
    if (!code) // The instruction says more than an operand of it that could not be read.
        reader->lacking = refusal;
    if (isListed(instruction.opcode, "addc subc madc") && !reader->carryIsSet)
        lack(reader, format("%s with a carry from another asm statement", refusal));
    reader->carryIsSet |= modifierAmong(&instruction, "cc") != NULL;
    return code ? code : "";
}

static const char *readPtxStatement(PtxReader *reader) {
    const char *guard = acceptSign(reader, '@') ? readPtxValue(reader, "pred") : NULL;
    const char *name = readPtxWord(reader), *code;
    if (reader->lacking)
        return "";
    if (startsWith(name, ".reg"))
        code = readRegisters(reader, name);
    else
        code = format("%s{ %s } ", guard ? format("if (%s) ", guard) : "",
                      readInstruction(reader, name));
    expectSign(reader, ';');
    return code;
}

const char *translatePtx(const char *text, size_t operandCount, const char **lacking) {
    PtxReader reader = {.next = text, .operandCount = operandCount};
    Text code = emptyText();
    int depth = 0;
    for (skipPtxBlanks(&reader); *reader.next && !reader.lacking; skipPtxBlanks(&reader)) {
        char brace = *reader.next;
        if (acceptSign(&reader, '{') || (depth > 0 && acceptSign(&reader, '}'))) {
            depth += brace == '{' ? 1 : -1;
            addChar(&code, brace);
        } else if (!acceptSign(&reader, ';')) {
            addString(&code, readPtxStatement(&reader));
        }
    }
    if (depth > 0)
        lack(&reader, "a PTX scope that goes on in another asm statement");
    *lacking = reader.lacking;
    return reader.lacking ? NULL : code.data;
}
