// A kernel that takes the width for the pitch is known by where its stores end: at width x height.
#include "checks/pitch.h"

#include "memory/bits.h"
#include "report/phrases.h"

#define ROW_HINT                                                                                   \
    "row y of a buffer p starts at `(T *)((char *)p + y * pitch)`, with the pitch in bytes, just " \
    "as "                                                                                          \
    "cudaMallocPitch gave it."

static size_t rowsOf(const Buffer *buffer) {
    return buffer->bytes / buffer->pitched.pitch;
}

static const char *layoutOf(const Buffer *buffer) {
    return emuPhrase("its %zu rows hold %zu bytes each, and start %zu bytes apart", rowsOf(buffer),
                     buffer->pitched.width, buffer->pitched.pitch);
}

void emuNotePitchedStore(Buffer *buffer, const Access *store) {
    Pitched *rows = &buffer->pitched;
    rows->storedBelow = MAX(rows->storedBelow, store->address + store->bytes - buffer->base);
    if (isFirstPaddingStore(buffer, store)) {
        rows->paddingStoredAt = store->pc;
        rows->kernel = store->by->launch->kernel->source->name;
        const char *description = emuBufferInKernel(buffer, store->by);
        rows->description = emuCopyOf(description, strlen(description) + 1);
    }
}

static void reportFlatKernel(const Operation *copy, Buffer *buffer) {
    Pitched *rows = &buffer->pitched;
    rows->storedBelow = SIZE_MAX;
    emuSetBits(buffer->written, 0, buffer->bytes, true); // The rows that it missed are a symptom.
    for (size_t i = 0; i < emuDiagnostics.count; i++)
        if (emuDiagnostics.items[i]->kind == KIND_UNINITIALIZED_READ &&
            emuDiagnostics.items[i]->about == buffer)
            return;
    Diagnostic *diagnostic = emuDiagnose(NULL, KIND_WRONG_PITCH, rows->paddingStoredAt, 0, 0);
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "the index ignores the pitch in kernel %s", rows->kernel);
    emuAppend(&diagnostic->detail,
              "%s\n%s\nthe kernel packs them together, and %s at %s takes them by the pitch",
              rows->description, layoutOf(buffer), copy->call, emuPlace(emuLocate(copy->pc)));
    emuAppend(&diagnostic->hint, ROW_HINT);
}

static bool hasSameRows(const Buffer *buffer, Region region) {
    const Pitched *rows = &buffer->pitched;
    if (region.height == 1)
        return region.width != rows->width * rowsOf(buffer);
    return region.pitch % rows->pitch == 0 &&
           (region.width * buffer->elementBytes != rows->width || buffer->elementBytes == 1);
}

void emuCheckPitchOf(const Operation *operation, Buffer *buffer, const Region *region) {
    if (!buffer || !buffer->pitched.pitch)
        return;
    Pitched *rows = &buffer->pitched;
    if (!hasSameRows(buffer, *region)) {
        rows->misusedAt = operation->pc;
        rows->call = operation->call;
    } else if (region == &operation->from && region->height > 1 && rows->paddingStoredAt &&
               rows->storedBelow == rows->width * rowsOf(buffer)) {
        reportFlatKernel(operation, buffer);
    }
}

bool emuBlamePitchForBlank(Diagnostic *diagnostic, const Buffer *buffer, size_t offset) {
    const Pitched *rows = &buffer->pitched;
    if (!rows->misusedAt && !isPadding(buffer, offset))
        return false;
    emuAppend(&diagnostic->detail, "\n%s", layoutOf(buffer));
    if (rows->misusedAt) {
        emuAppend(&diagnostic->detail, ", but %s at %s takes other rows", rows->call,
                  emuPlace(emuLocate(rows->misusedAt)));
        emuAppend(&diagnostic->hint,
                  "use cudaMemcpy2D or cudaMemset2D, with the pitch that cudaMallocPitch gave and "
                  "the width in bytes: %zu and %zu.",
                  rows->pitch, rows->width);
    } else {
        emuAppend(&diagnostic->detail, ", so this is the padding after row %zu",
                  offset / rows->pitch);
        emuAppend(&diagnostic->hint,
                  "the index ignores the pitch, or x has passed the end of the row: " ROW_HINT);
    }
    return true;
}

// With the pitch taken for a count of elements, the rows lie that many times too far apart.
bool emuBlamePitchForOverrun(Diagnostic *diagnostic, const Buffer *buffer, const Access *access) {
    size_t offset = access->address - buffer->base;
    size_t size = buffer->elementBytes ? buffer->elementBytes : access->bytes;
    if (!buffer->pitched.pitch || !access->by || size < 2 || offset >= buffer->bytes * size ||
        offset % (buffer->pitched.pitch * size) >= buffer->pitched.width)
        return false;
    emuAppend(&diagnostic->detail, "\n%s", layoutOf(buffer));
    emuAppend(&diagnostic->hint, "check y against the height, and that the pitch is not used as a "
                                 "count of elements: " ROW_HINT);
    return true;
}

bool emuBlamePitchForMisalignment(Diagnostic *diagnostic, const Buffer *buffer) {
    if (!buffer->pitched.pitch)
        return false;
    emuAppend(&diagnostic->detail, "\n%s", layoutOf(buffer));
    emuAppend(&diagnostic->hint, ROW_HINT);
    return true;
}
