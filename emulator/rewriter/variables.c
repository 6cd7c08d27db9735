// The compiler works out each variable's type and first value from its own declaration, under
// another name. The user's name then becomes a reference to the runtime's memory:
//
//     __shared__ float a[16], b;       typedef float cuemuType1_a[16], cuemuType2_b;
//                                      cuemuType1_a &a = ...; cuemuType2_b &b = ...;
//
//     __constant__ int w[] = {1, 2};   static int cuemuValue3_w[] = {1, 2};
//                                      static decltype(cuemuValue3_w) &w = ...;
#include "rewriter/passes.h"

#include "support/memory.h"

typedef struct {
    const Declaration *function; // NULL outside functions.
    const char *kind;            // A cuemuVariableKind.
    Text *sharedSoFar;           // "+ sizeof(T)" for each __shared__ variable still in scope.
    bool isShared, isExtern, isInternal;
} Storage;

static bool has(const Declaration *declaration, const char *keywords) {
    Token *end = findAtDepth(declaration->specifiers, declaration->end, "=");
    return findAtDepth(declaration->specifiers, end, keywords) < end;
}

static bool isQualifier(const Token *token) {
    return isAny(token, "const volatile static extern inline __restrict__ __restrict struct "
                        "class union enum " MEMORY_SPACES) ||
           takesAttributeArguments(token);
}

// The declared name is the last word before the initializer, the next comma or the semicolon.
Declarator readDeclarator(Token *token, Token *end, const Token *members) {
    Declarator declarator = {0};
    for (; token < end && !isAny(token, ", ;"); token = stepOver(token)) {
        Token *close;
        if (is(token, "<") && token[-1].kind == TOKEN_WORD && (close = closingAngle(token)) &&
            close < end) {
            token = close;
        } else if (declarator.isInitialized) {
            continue;
        } else if (token == members) {
            declarator.name = NULL;
        } else if (isAny(token, "= {")) {
            declarator.isInitialized = true;
        } else if (is(token, "(") && is(token + 1, "*")) {
            declarator.name = readDeclarator(token + 1, token->partner, NULL).name;
            token = is(token->partner + 1, "(") ? token->partner + 1 : token;
        } else if (is(token, "(")) {
            declarator.isInitialized = !takesAttributeArguments(token - 1);
        } else if (token->kind == TOKEN_WORD && !isQualifier(token)) {
            declarator.name = token;
        }
    }
    declarator.end = token;
    return declarator;
}

static bool mentions(const Token *first, const Token *end, const Token *name) {
    for (const Token *token = first; token < end; token++)
        if (sameText(token, name))
            return true;
    return false;
}

// In CUDA these variables are not locals, so a lambda uses them without capturing them. Our
// reference is a local: [] could not see it, and [=] would copy the whole array.
static void captureByReference(const Token *name, Token *scope) {
    for (Token *token = scope; token->kind != TOKEN_EDGE && !is(token, "}");) {
        for (Token *end = stepOver(token); token < end; token++) {
            Token *body = lambdaBody(token);
            if (!body || (is(token + 1, "&") && isAny(token + 2, "] ,")) ||
                mentions(token, body, name) || !mentions(body, body->partner, name))
                continue;
            bool isFirst = is(token + 1, "]") && !token[1].before;
            insertBefore(token->partner, format("%s&%s", isFirst ? "" : ", ", textOf(name)));
        }
    }
}

static const char *referenceSpecifiers(Storage storage) {
    if (storage.function)
        return "";
    if (storage.isShared) // Each core has its own.
        return "static thread_local";
    return format("%s __attribute__((section(\"cuemu_refs\")))",
                  storage.isInternal ? "static" : "");
}

static const char *assertSharedSize(const char *type, Text *sharedSoFar) {
    addString(sharedSoFar, format(" + sizeof(%s)", type));
    return format(
        " static_assert(__builtin_constant_p(sizeof(%s)), \"a __shared__ array needs a "
        "constant size; to choose the size at the launch, declare it extern __shared__\");"
        " static_assert(%s <= 49152, \"__shared__ variables may take at most 48 KiB a "
        "block\");",
        type, sharedSoFar->data);
}

static const char *defineReference(Declarator declarator, Storage storage) {
    // A template kernel in a header must get the same names in every file that includes it.
    static unsigned globalsSoFar;
    unsigned serial =
        storage.function ? (unsigned)(declarator.name - storage.function->body) : ++globalsSoFar;
    const char *name = textOf(declarator.name);
    bool hasValue = !storage.isShared && !storage.isExtern;
    const char *original = format("cuemu%s%u_%s", hasValue ? "Value" : "Type", serial, name);
    const char *type = hasValue ? format("decltype(%s)", original) : original;
    replace(declarator.name, original);
    if (storage.isExtern && !storage.isShared)
        return format(" extern %s &%s;", type, name);

    const char *info = format("cuemuVariable%u_%s", serial, name);
    const char *initial = !hasValue ? ""
                          : declarator.isInitialized
                              ? format(", &%s", original)
                              : format(", ::cuemu::unlessZero(%s)", original);
    Text text = emptyText();
    if (storage.sharedSoFar && storage.isShared && !storage.isExtern)
        addString(&text, assertSharedSize(type, storage.sharedSoFar));
    addString(&text,
              format(" static ::cuemuVariable %s = ::cuemu::describe<%s, %s>(%s, %s, %d, %d);",
                     info, type, storage.kind, quoted(name), quoted(declarator.name->place.file),
                     declarator.name->place.line, !storage.function));
    addString(&text, format(" __attribute__((unused)) %s %s &%s = ::cuemu::variable<%s>(%s%s);",
                            referenceSpecifiers(storage), type, name, type, info, initial));
    if (storage.function)
        captureByReference(declarator.name, declarator.end);
    if (storage.isShared && !storage.isExtern && storage.function &&
        storage.function->space == RUNS_AS_KERNEL)
        addString(&text, format(" (void)&::cuemu::countShared<cuemuOwner, %u, sizeof(%s)>;", serial,
                                type));
    return text.data;
}

static Storage storageOf(const Declaration *declaration, const Declaration *function) {
    Storage storage = {.function = function,
                       .isShared = has(declaration, "__shared__"),
                       .isExtern = has(declaration, "extern"),
                       .isInternal = true};
    if (storage.isShared)
        storage.kind = storage.isExtern ? "CUEMU_VARIABLE_DYNAMIC_SHARED" : "CUEMU_VARIABLE_SHARED";
    else if (has(declaration, "__constant__"))
        storage.kind = "CUEMU_VARIABLE_CONSTANT";
    else if (has(declaration, "__managed__"))
        storage.kind = "CUEMU_VARIABLE_MANAGED";
    else
        storage.kind = "CUEMU_VARIABLE_DEVICE";
    return storage;
}

// These must stay usable in constant expressions, and a kernel may read them where they are.
static bool isCompileTimeConstant(const Declaration *declaration) {
    return has(declaration, "constexpr") ||
           (has(declaration, "const") && !has(declaration, "* [ extern __shared__"));
}

static void rewriteDeclaration(const Declaration *declaration, Storage storage) {
    Token *semicolon = declaration->end - 1;
    if (!is(semicolon, ";") || isCompileTimeConstant(declaration))
        return;
    Text references = emptyText();
    for (Token *next = declaration->specifiers; next < semicolon;) {
        Declarator declarator = readDeclarator(next, semicolon, declaration->members);
        if (!declarator.name) {
            errorAt(next->place, NULL, "this declaration names no variable");
            return;
        }
        if (storage.isShared && declarator.isInitialized)
            errorAt(declarator.name->place,
                    "let the threads write it, then call __syncthreads() before any reads it.",
                    "__shared__ variable %s cannot have an initializer", textOf(declarator.name));
        addString(&references, defineReference(declarator, storage));
        next = declarator.end + 1;
    }
    for (Token *token = declaration->specifiers; token < semicolon; token = stepOver(token)) {
        if (isAny(token, "static extern inline"))
            erase(token, token + (token[1].kind == TOKEN_STRING ? 2 : 1));
        else if (is(token, "alignas") && is(token + 1, "("))
            erase(token, stepOver(token + 1)); // The runtime aligns every variable to 256 bytes.
    }
    insertBefore(declaration->specifiers,
                 storage.isShared || storage.isExtern ? "typedef " : "static ");
    insertAfter(semicolon, references.data);
}

void rewriteGlobalVariables(Declarations variables, RewriteOptions options) {
    Strings declaredExtern = {0};
    for (size_t i = 0; i < variables.count; i++) {
        const Declaration *declaration = &variables.items[i];
        if (declaration->isMember) {
            errorAt(declaration->specifiers->place, "put the keyword on the variable instead.",
                    "a member of a class or struct cannot have a memory space of its own");
            continue;
        }
        if (declaration->isTemplate && !isCompileTimeConstant(declaration)) {
            refuseAt(declaration->specifiers->place, "variable templates in device memory");
            continue;
        }
        Storage storage = storageOf(declaration, NULL);
        Token *name =
            readDeclarator(declaration->specifiers, declaration->end, declaration->members).name;
        bool wasDeclared = name && hasItem(declaredExtern, textOf(name));
        if (name && storage.isExtern && !storage.isShared)
            addItem(&declaredExtern, textOf(name));
        storage.isInternal = storage.isShared || has(declaration, "static inline") ||
                             (!wasDeclared && (!options.relocatable || has(declaration, "const")));
        rewriteDeclaration(declaration, storage);
    }
}

static Token *startOfStatement(Token *token) {
    while (token[-1].kind != TOKEN_EDGE && !isAny(token - 1, "; { } : ( ["))
        token = stepBack(token - 1) + 1;
    return token;
}

void rewriteLocalVariables(const Declaration *function) {
    Token *end = function->body->partner;
    bool isDeviceOnly = function->space == RUNS_ON_DEVICE || function->space == RUNS_AS_KERNEL;
    Text sharedSoFar = emptyText();
    const Token *endOfInnerBlock = function->body;
    for (Token *token = function->body + 1; token < end; token++) {
        if (is(token, "{") && token > endOfInnerBlock)
            endOfInnerBlock = token->partner;
        if (function->space == RUNS_ON_HOST && isDeviceLambda(token))
            token = lambdaBody(token)->partner;
        bool isMarked = isAny(token, MEMORY_SPACES) && !isAny(token - 1, "] __host__");
        if (!isMarked && !(isDeviceOnly && is(token, "static")))
            continue;
        Declaration declaration = readDeclaration(startOfStatement(token), end);
        if (declaration.parameters || declaration.end <= token)
            continue;
        Text sharedInBlock = emptyText();
        Storage storage = storageOf(&declaration, function);
        storage.sharedSoFar = token > endOfInnerBlock ? &sharedSoFar : &sharedInBlock;
        if (function->space == RUNS_ON_HOST)
            errorAt(token->place,
                    is(token, "__shared__") ? "declare it inside the kernel."
                                            : "declare it outside every function.",
                    "a %s variable cannot be declared in host function %s", textOf(token),
                    textOf(function->name));
        else if (has(&declaration, MEMORY_SPACES) || !has(&declaration, "const"))
            rewriteDeclaration(&declaration, storage);
        token = declaration.end - 1;
    }
}
