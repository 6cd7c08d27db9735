// The compiler's own words would show the templates and overloads of include/cuemu/atomics.h.
#include "driver/atomic_errors.h"

#include "rewriter/atomic_types.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *written, *type; // Of the first argument, with its typedef and without; or "".
} Call;

static const char *after(const char *text, const char *phrase) {
    const char *found = strstr(text, phrase);
    return found ? found + strlen(phrase) : NULL;
}

static const char *upTo(const char *text, const char *ends) {
    return text ? copyBytes(text, strcspn(text, ends)) : "";
}

// `from` starts with "size_t*' {aka 'long unsigned int*'} to ", in either compiler's brackets.
static Call converting(const char *name, const char *from) {
    const char *written = upTo(from, "'"), *rest = from ? from + strlen(written) : "";
    bool isAlias = startsWith(rest, "' {aka '") || startsWith(rest, "' (aka '");
    const char *type = isAlias ? upTo(after(rest, "aka '"), "'") : written;
    return (Call){name, strstr(written, "cuemu") ? type : written, type};
}

// clang++ names the argument only in its notes.
static const char *firstArgumentIn(const char *notes) {
    Strings lines = split(notes, "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (strstr(lines.items[i], "for 1st argument") || strstr(lines.items[i], "1st argument ('"))
            return after(lines.items[i], "'");
    return NULL;
}

static Call readCall(const char *error, const char *notes) {
    const char *callee = after(error, "no matching function for call to '");
    callee = callee ? callee : after(error, "call of overloaded '");
    if (callee) {
        const char *name = upTo(callee, "<('"), *rest = callee + strlen(name);
        if (*rest == '\'')
            return converting(name, firstArgumentIn(notes));
        const char *arguments = *rest == '<' ? after(rest, ">(") : rest + 1;
        const char *type = upTo(arguments, ",&'");
        return (Call){name, type, type};
    }
    // g++ may choose an overload first, and only then find that the pointer does not fit it.
    const char *chosen = after(notes, "initializing argument ");
    const char *name = chosen ? strstr(upTo(chosen, "("), "atomic") : NULL;
    if (!name)
        return converting("", NULL);
    return converting(name, startsWith(chosen, "1 ") ? after(error, "conversion from '") : NULL);
}

static bool contains(const char *text, const char *part) {
    return strstr(text, part) != NULL;
}

// As atomic_types.c spells it, if it has the type at all.
static const char *elementOf(const char *type) {
    bool isUnsigned =
        contains(type, "unsigned") || contains(type, "size_t") || contains(type, "uint");
    if (contains(type, "float") || contains(type, "double"))
        return strpbrk(upTo(type, "["), "234") ? "" : contains(type, "float") ? "float" : "double";
    if (contains(type, "long long"))
        return isUnsigned ? "unsigned long long" : "long long";
    if (contains(type, "long") || contains(type, "size_t") || contains(type, "64_t"))
        return isUnsigned ? "unsigned long" : "long";
    if (contains(type, "short") || contains(type, "16_t"))
        return isUnsigned ? "unsigned short" : "short";
    if (contains(type, "char") || contains(type, "8_t"))
        return "char";
    return isUnsigned ? "unsigned" : startsWith(type, "int") || contains(type, " int") ? "int" : "";
}

static const char *inWords(Strings types) {
    Text list = emptyText();
    for (size_t i = 0; i < types.count; i++)
        addString(&list, format("%s%s",
                                i == 0                ? ""
                                : i + 1 < types.count ? ", "
                                                      : " or ",
                                types.items[i]));
    return list.data;
}

// NULL if the first argument is not at fault.
static const char *atomicHint(Call call, Strings types) {
    const char *element = elementOf(call.type);
    bool isReal = equal(element, "float") || equal(element, "double");
    if (!*call.type || contains(call.type, "cuemu")) // The rewriter names a shared array's type.
        return NULL;
    if (!strpbrk(call.type, "*[(")) // A name that says nothing may stand for a pointer.
        return *element ? "pass the variable's address, with `&` in front." : NULL;
    if (contains(call.type, "const "))
        return "an atomic writes, so remove `const` from the pointer.";
    if (hasItem(types, element))
        return contains(call.type, "volatile")
                   ? format("cast the pointer with `(%s *)`: an atomic needs no volatile.", element)
                   : NULL;
    const char *wide =
        equal(element, "long") && hasItem(types, "long long") ? "long long" : "unsigned long long";
    if (contains(element, "long") && hasItem(types, wide))
        return format("cast the pointer with `(%s *)`, which gives the same bits.", wide);
    if ((isReal || contains(element, "long")) && startsWith(call.name, "atomicSub"))
        return format("add the negative with atomicAdd%s.",
                      isReal ? "" : ", and cast the pointer with `(unsigned long long *)`");
    if (isReal)
        return format("%s takes a pointer to %s. For a %s, write a loop around atomicCAS on its "
                      "bits.",
                      call.name, inWords(types), element);
    return format("%s takes a pointer to %s. Keep the data in such a type.", call.name,
                  inWords(types));
}

bool explainAtomicError(Place place, const char *error, const char *notes) {
    Call call = readCall(error, notes);
    Strings types = typesOfAtomic(call.name);
    if (!types.count)
        return false;
    const char *hint = atomicHint(call, types);
    if (hint)
        errorAt(place, hint, "CUDA has no %s whose first argument is %s", call.name, call.written);
    else
        errorAt(place,
                format("%s takes a pointer to %s, and then %s of that type.", call.name,
                       inWords(types), contains(call.name, "CAS") ? "two values" : "one value"),
                "CUDA has no %s for these arguments", call.name);
    return true;
}
