// What the rewriter turns a local array into, if the program uses it through a pointer, and how it
// marks a fragment.
#ifndef CUEMU_LOCALS_H
#define CUEMU_LOCALS_H

#include "abi.h"
#include "keywords.h"

#include <type_traits>

namespace cuemu {

// A copy must fit on the stack beside the original, and must need no constructor.
template <class T>
inline constexpr bool canMove = std::is_trivially_copyable_v<T> && sizeof(T) <= 16384 &&
                                alignof(T) <= 16;

template <class T, bool = canMove<T>> class LocalArray {
  public:
    CUEMU_INLINE T &replace(T &original, bool isInitialized, const cuemuVariable &variable) {
        unsigned char *array = storage + CUEMU_LOCAL_MARGIN;
        if (isInitialized || !std::is_trivially_default_constructible_v<T>)
            __builtin_memcpy(array, static_cast<void *>(&original), sizeof(T));
        return *static_cast<T *>(cuemuEnterLocalArray(&record, &variable, array));
    }
    CUEMU_INLINE ~LocalArray() {
        cuemuLeaveLocalArray(&record);
    }

  private:
    cuemuLocalArray record;
    alignas(16) unsigned char storage[CUEMU_LOCAL_MARGIN + sizeof(T) + CUEMU_LOCAL_MARGIN];
};

template <class T> class LocalArray<T, false> {
  public:
    CUEMU_INLINE T &replace(T &original, bool, const cuemuVariable &) {
        return original;
    }
};

// Marks WMMA's fragments, so that mma_sync knows one that nothing has set since.
template <class T> CUEMU_INLINE void leaveUnset(T &, long) {}
template <class T>
CUEMU_INLINE auto leaveUnset(T &fragment, int) -> decltype(fragment.cuemuLeaveUnset()) {
    fragment.cuemuLeaveUnset();
}
template <class T, size_t count> CUEMU_INLINE void leaveUnset(T (&array)[count], int) {
    for (T &element : array)
        leaveUnset(element, 0);
}

} // namespace cuemu

#endif
