// The memory that holds a buffer's stamps. Planes are made on first use and with the largest unit
// that fits, so that an array of floats that is only read costs two bytes for each of its own.
#include "checks/shadow.h"

#include "report/diagnostic.h"
#include "report/phrases.h"

enum { LARGEST_UNIT_SHIFT = 4 };

static size_t planeBytes(const Buffer *buffer, unsigned unitShift) {
    return ((buffer->capacity >> unitShift) + 1) * sizeof(uint64_t);
}

void emuForgetShadow(Buffer *buffer) {
    Shadow *shadow = buffer->shadow;
    if (!shadow)
        return;
    size_t bytes = planeBytes(buffer, shadow->unitShift);
    emuFreeSparse(shadow->writes.stamps, bytes);
    emuFreeSparse(shadow->reads.stamps, bytes);
    emuFreeSparse(shadow->olderReads.stamps, bytes);
    free(shadow);
    buffer->shadow = NULL;
}

static bool abandon(Buffer *buffer) {
    buffer->shadow->abandoned = true;
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_CHECKS_LIMITED, buffer->allocatedAt, 0);
    diagnostic->severity = SEVERITY_WARNING;
    if (!diagnostic->title.length)
        emuAppend(&diagnostic->title, "there is not enough memory to find every race on %s",
                  emuBufferName(buffer));
    return false;
}

static bool splitUnits(Buffer *buffer, unsigned unitShift) {
    Shadow *shadow = buffer->shadow;
    Plane *planes[] = {&shadow->writes, &shadow->reads, &shadow->olderReads};
    bool complete = true;
    for (size_t i = 0; i < COUNT_OF(planes); i++) {
        uint64_t *coarse = planes[i]->stamps;
        if (!coarse)
            continue;
        uint64_t *fine = emuAllocateSparse(planeBytes(buffer, unitShift));
        for (size_t unit = 0; fine && unit <= buffer->capacity >> unitShift; unit++) {
            uint64_t stamp = coarse[unit >> (shadow->unitShift - unitShift)];
            if (stamp) // Untouched pages stay free.
                fine[unit] = stamp;
        }
        emuFreeSparse(coarse, planeBytes(buffer, shadow->unitShift));
        *planes[i] = (Plane){fine, fine ? planes[i]->newest : 0};
        complete &= fine != NULL;
    }
    shadow->unitShift = unitShift;
    return complete;
}

bool emuPreparePlane(Buffer *buffer, Plane *plane, size_t alignment) {
    Shadow *shadow = buffer->shadow;
    if (shadow->abandoned)
        return false;
    unsigned unitShift = (unsigned)__builtin_ctzl(alignment | 1u << LARGEST_UNIT_SHIFT);
    if (!shadow->writes.stamps && !shadow->reads.stamps)
        shadow->unitShift = unitShift;
    else if (unitShift < shadow->unitShift && !splitUnits(buffer, unitShift))
        return abandon(buffer);
    if (!plane->stamps)
        plane->stamps = emuAllocateSparse(planeBytes(buffer, shadow->unitShift));
    return plane->stamps || abandon(buffer);
}
