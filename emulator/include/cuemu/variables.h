// What the rewriter turns __shared__, __device__ and __constant__ variables into, and how buffers
// get the names and element types that messages show.
#ifndef CUEMU_VARIABLES_H
#define CUEMU_VARIABLES_H

#include "abi.h"
#include "keywords.h"

#include <type_traits>

namespace cuemu {

struct TypeName {
    char text[64];
};

// The compiler's name for this function ends in "T = float]".
template <class T> constexpr TypeName spell() {
    const char *c = __PRETTY_FUNCTION__;
    while (*c != '=')
        c++;
    TypeName name = {};
    c += 2;
    for (unsigned i = 0; c[i + 1] && i + 1 < sizeof name.text; i++)
        name.text[i] = c[i];
    return name;
}

template <class T> inline constexpr TypeName typeName = spell<T>();
template <> inline constexpr TypeName typeName<short> = {"short"};
template <> inline constexpr TypeName typeName<unsigned short> = {"unsigned short"};
template <> inline constexpr TypeName typeName<long> = {"long"};
template <> inline constexpr TypeName typeName<unsigned long> = {"unsigned long"};
template <> inline constexpr TypeName typeName<long long> = {"long long"};
template <> inline constexpr TypeName typeName<unsigned long long> = {"unsigned long long"};

// 0 for void, an incomplete type or an array of unknown length.
template <class T, class = void> inline constexpr size_t sizeOf = 0;
template <class T>
inline constexpr size_t
    sizeOf<T, std::enable_if_t<std::is_object_v<T>, decltype(void(sizeof(T)))>> = sizeof(T);

template <class T> using Element = std::remove_cv_t<std::remove_all_extents_t<T>>;

template <class T, cuemuVariableKind kind>
constexpr cuemuVariable describe(const char *name, const char *file, int line,
                                 bool outsideFunctions = false) {
    static_assert(kind != CUEMU_VARIABLE_SHARED || sizeOf<T> > 0,
                  "a __shared__ array needs a constant size. To choose the size at the launch, "
                  "declare it `extern __shared__`");
    static_assert(kind != CUEMU_VARIABLE_SHARED || sizeOf<T> <= 48 * 1024,
                  "__shared__ variables may take at most 48 KiB a block");
    static_assert(kind != CUEMU_VARIABLE_CONSTANT || sizeOf<T> <= 64 * 1024,
                  "__constant__ variables may take at most 64 KiB");
    size_t bytes = kind == CUEMU_VARIABLE_DYNAMIC_SHARED ? 0 : sizeOf<T>;
    return {kind,
            name,
            file,
            line,
            bytes,
            typeName<Element<T>>.text,
            sizeof(Element<T>),
            outsideFunctions,
            nullptr};
}

template <class T>
CUEMU_INLINE T &variable(cuemuVariable &info, const volatile void *initial = nullptr) {
    return *static_cast<T *>(cuemuVariableAddress(&info, const_cast<const void *>(initial)));
}

// A variable with no initializer is all zeros, unless its members have initializers of their own.
template <class T> constexpr T *unlessZero(T &value) {
    return std::is_trivially_default_constructible_v<T> ? nullptr : &value;
}

// Naming this variable adds to a kernel's shared memory once, before main.
template <class Owner, unsigned serial, size_t bytes>
inline const size_t countShared = Owner::kernel().staticSharedBytes += bytes;

template <class T> CUEMU_INLINE T **named(const char *name, T **pointer) {
    cuemuNameNextAllocation(name, sizeOf<Element<T>> ? typeName<Element<T>>.text : nullptr,
                            sizeOf<Element<T>>);
    return pointer;
}

template <class T> CUEMU_INLINE T named(const char *, T notAnAddressOfAPointer) {
    return notAnAddressOfAPointer;
}

CUEMU_INLINE void measure(const volatile void *pointer) {
    cuemuNoteObjectSize(reinterpret_cast<uintptr_t>(pointer),
                        __builtin_object_size(const_cast<const void *>(pointer), 0));
}

template <class T, class = std::enable_if_t<!std::is_pointer_v<std::decay_t<T>>>>
CUEMU_INLINE void measure(T &&) {}

} // namespace cuemu

#endif
