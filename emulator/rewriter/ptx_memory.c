// Loads, stores, atomics and asynchronous copies. A plain one becomes a C++ access on the user's
// line, so the checks and the counters see it as they see any other.
#include "rewriter/ptx.h"

#include <string.h>

#define SCOPES "cta cluster gpu sys"
#define CACHE_HINTS "nc ca cg cs lu cv wb wt"

static const char *pointerAt(const Instruction *instruction, size_t index, const char *type) {
    const char *bits = operandAt(instruction, index);
    if (modifierAmong(instruction, "shared"))
        return format("static_cast<%s *>(::cuemuSharedPointer(%s))", type, bits);
    if (modifierAmong(instruction, "global"))
        return format("static_cast<%s *>(::cuemu::globalPointer(%s))", type, bits);
    return format("reinterpret_cast<%s *>(%s)", type, bits);
}

static const char *fenceOf(const Instruction *instruction) {
    return modifierAmong(instruction, "cta") ? "::__threadfence_block();" : "::__threadfence();";
}

static const char *fenceIfReleasing(const Instruction *instruction) {
    return modifierAmong(instruction, "release acq_rel") ? fenceOf(instruction) : "";
}

// Another thread may have to run before the value changes, with or without the hooks.
static const char *translateSignal(const Instruction *instruction, bool loads) {
    const char *type = instruction->types.items[0];
    const char *pointer = pointerAt(instruction, loads, "void"),
               *bits = operandAt(instruction, !loads);
    int bytes = bitsInType(type) / 8;
    if (loads)
        return assignBits(bits,
                          valueOfBits(type, format("::cuemuLoadVolatile(%s, %d)", pointer, bytes)));
    return format("%s ::cuemuStoreVolatile(%s, %d, %s);", fenceIfReleasing(instruction), pointer,
                  bytes, bits);
}

static const char *translateLoadOrStore(const Instruction *instruction) {
    bool loads = !equal(instruction->opcode, "st");
    if (!hasOperands(instruction, loads ? "va" : "av") ||
        !hasOnlyModifiers(instruction,
                          "global shared v2 v4 weak volatile relaxed acquire release " SCOPES
                          " " CACHE_HINTS))
        return NULL;
    Strings registers = instruction->operands.items[!loads].parts;
    const char *vector = modifierAmong(instruction, "v2 v4"), *type = instruction->types.items[0];
    if (registers.count != (vector ? (size_t)(vector[1] - '0') : 1))
        return NULL;
    if (modifierAmong(instruction, "volatile relaxed acquire release"))
        return vector ? NULL : translateSignal(instruction, loads);

    const char *whole = format("::cuemu::Registers<%s, %zu>", cppTypeOf(type), registers.count);
    const char *pointer = pointerAt(instruction, loads, whole), *code = "";
    for (size_t i = 0; i < registers.count; i++)
        code = format("%s %s", code,
                      loads ? assignBits(registers.items[i], format("loaded.values[%zu]", i))
                            : format("%s,", valueOfBits(type, registers.items[i])));
    return loads ? format("const auto loaded = *%s;%s", pointer, code)
                 : format("const %s stored = {{%s}}; *%s = stored;", whole, code, pointer);
}

static const char *translateAtomic(const Instruction *instruction) {
    const char *operations = "add min max and or xor inc dec exch cas";
    const char *operation = modifierAmong(instruction, operations);
    const char *type = instruction->types.items[0];
    bool returns = equal(instruction->opcode, "atom");
    bool compares = operation && equal(operation, "cas");
    if (!operation || !isListed(type, "b32 b64 u32 u64 s32 s64 f32 f64") ||
        !hasOperands(instruction, !returns   ? "ar"
                                  : compares ? "rarr"
                                             : "rar") ||
        !hasOnlyModifiers(
            instruction,
            format("%s global shared relaxed acquire release acq_rel " SCOPES, operation)))
        return NULL;
    const char *arguments = pointerAt(instruction, returns, cppTypeOf(type));
    for (size_t i = 1 + returns; i < instruction->operands.count; i++)
        arguments = format("%s, %s", arguments, valueOfBits(type, operandAt(instruction, i)));
    const char *name = compares ? "CAS" : format("%c%s", operation[0] - 'a' + 'A', operation + 1);
    const char *call =
        format("::atomic%s<%s>(%s)", name, returns ? "0" : "CUEMU_ATOMIC_UNUSED", arguments);
    return format("%s %s", fenceIfReleasing(instruction),
                  returns ? assignBits(operandAt(instruction, 0), call) : format("%s;", call));
}

static const char *translateAsyncCopy(const Instruction *instruction) {
    const char *spelling = spellingWithout(instruction, "");
    if (equal(spelling, "cp.async.commit_group") && hasOperands(instruction, ""))
        return "::cuemuPipelineCommit();";
    if (equal(spelling, "cp.async.wait_all") && hasOperands(instruction, ""))
        return "::cuemuPipelineCommit(); ::cuemuPipelineWait(0);";
    if (equal(spelling, "cp.async.wait_group") && hasOperands(instruction, "r"))
        return format("::cuemuPipelineWait(%s);", operandAt(instruction, 0));
    bool fills = hasOperands(instruction, "aarr");
    if (!isListed(spelling, "cp.async.ca.shared.global cp.async.cg.shared.global") ||
        !(fills || hasOperands(instruction, "aar")))
        return NULL;
    // The fourth operand is how many bytes to read, or a predicate that says to read none.
    const char *bytes = operandAt(instruction, 2), *zeros = "0";
    if (fills && strstr(operandAt(instruction, 3), PTX_PREDICATE))
        zeros = format("%s ? %s : 0", operandAt(instruction, 3), bytes);
    else if (fills)
        zeros = format("%s - unsigned(%s)", bytes, operandAt(instruction, 3));
    return format("::cuemuPipelineCopy(%s, reinterpret_cast<const void *>(%s), %s, %s);",
                  pointerAt(instruction, 0, "void"), operandAt(instruction, 1), bytes, zeros);
}

// Only shared memory has addresses of its own here.
static const char *translateAddressConversion(const Instruction *instruction) {
    const char *spelling = spellingWithout(instruction, "");
    if (!hasOperands(instruction, "rr"))
        return NULL;
    const char *to = operandAt(instruction, 0), *from = operandAt(instruction, 1);
    if (equal(spelling, "cvta.to.shared"))
        return format("%s = ::cuemuSharedAddress(reinterpret_cast<void *>(%s));", to, from);
    if (equal(spelling, "cvta.shared"))
        return assignBits(to, format("::cuemuSharedPointer(%s)", from));
    return isListed(spelling, "cvta.global cvta.to.global") ? assignBits(to, from) : NULL;
}

const char *translateAccess(const Instruction *instruction) {
    const char *opcode = instruction->opcode;
    if (equal(opcode, "cp"))
        return translateAsyncCopy(instruction);
    if (isListed(opcode, "prefetch prefetchu") && hasOnlyModifiers(instruction, "global L1 L2"))
        return "";
    if (equal(opcode, "createpolicy") && instruction->operands.count > 0)
        return assignBits(operandAt(instruction, 0), "0");
    if (isListed(opcode, "membar fence") && hasOnlyModifiers(instruction, "gl sc acq_rel " SCOPES))
        return fenceOf(instruction);
    if (instruction->types.count != 1 || equal(instruction->types.items[0], "pred"))
        return NULL;
    if (isListed(opcode, "ld ldu st"))
        return translateLoadOrStore(instruction);
    if (isListed(opcode, "atom red"))
        return translateAtomic(instruction);
    return equal(opcode, "cvta") ? translateAddressConversion(instruction) : NULL;
}
