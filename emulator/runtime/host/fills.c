// Patterns such as 0xff, 0x7f and 0xcd are put there on purpose, so only a value that looks like a
// number draws the warning.
#include "host/fills.h"

#include "report/diagnostic.h"
#include "report/phrases.h"

static THREAD_LOCAL double realValue; // The argument before it became an int, if it was not one.

void cuemuNoteRealFill(double value) {
    realValue = value;
}

static bool looksLikeNumber(int value, size_t elementBytes, size_t bytes) {
    bool repeatsOneByte = (unsigned)value == (value & 0xff) * 0x01010101u;
    if (repeatsOneByte || value < INT8_MIN || value > UINT8_MAX)
        return !repeatsOneByte;
    bool isPattern = value >= 0x7f || value == 0x3f || value == 0x5a || value % 0x11 == 0;
    return !isPattern && elementBytes > 1 && bytes >= elementBytes;
}

void emuCheckFillValue(const char *call, Pc pc, const Buffer *buffer, int value, size_t bytes) {
    double meant = realValue ? realValue : value;
    bool suspicious = buffer && (realValue || looksLikeNumber(value, buffer->elementBytes, bytes));
    realValue = 0;
    Diagnostic *diagnostic = suspicious ? emuWarn(NULL, KIND_MEMSET_VALUE, pc) : NULL;
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "%s sets bytes, not elements", call);
    emuAppend(&diagnostic->detail, "%s\neach byte becomes 0x%02x, so no element will be %.10g",
              emuBufferInFull(buffer), value & 0xff, meant);
    emuAppend(&diagnostic->hint,
              "fill it with a kernel, or copy it from the host. cudaMemset is right for 0.");
    emuFlushDiagnostics();
}
