// include/cuemu/atomics.h defines the same ones.
#include "rewriter/atomic_types.h"

#include "support/memory.h"

#include <string.h>

static const struct {
    const char *names, *types;
} atomics[] = {
    {"atomicAdd", "int,unsigned,unsigned long long,float,double"},
    {"atomicSub", "int,unsigned"},
    {"atomicExch", "int,unsigned,unsigned long long,float"},
    {"atomicCAS", "int,unsigned,unsigned long long,unsigned short"},
    {"atomicMin atomicMax atomicAnd atomicOr atomicXor",
     "int,unsigned,long long,unsigned long long"},
    {"atomicInc atomicDec", "unsigned"},
};

Strings typesOfAtomic(const char *name) {
    size_t length = strcspn(name, "_");
    bool hasKnownScope =
        !name[length] || equal(name + length, "_block") || equal(name + length, "_system");
    for (size_t i = 0; hasKnownScope && i < COUNT_OF(atomics); i++)
        if (hasWord(atomics[i].names, name, length))
            return split(atomics[i].types, ",");
    return (Strings){0};
}
