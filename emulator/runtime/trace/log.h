// What the running launch has done so far. Requests and marks are a sample of fixed size; the
// bitmaps and the sites' totals take in every thread.
#ifndef CUEMU_TRACE_LOG_H
#define CUEMU_TRACE_LOG_H

#include "report/observer.h"

typedef struct {
    const Buffer *live;
    Buffer buffer;              // A copy, since a kernel can free the original.
    uint8_t *read, *written;    // By this launch, a bit per byte.
    size_t narrowest;           // The smallest access, or 0.
    unsigned marks, blankReads; // Counted apart: see emuLogMistake.
    uint64_t kindsLeftOut;      // A bit for each kind of mistake that had marks with no room.
} LoggedBuffer;

// One kind of access that one line makes to one buffer.
typedef struct {
    Location where;
    RequestKind kind;
    unsigned buffer, bytes;
    unsigned long long requests, cost;
} Site;

// The lanes of one request that went to one buffer.
typedef struct {
    uint64_t block;
    unsigned site, warp, cost;
    bool continues; // It is more of the request before it.
    Lanes lanes;
    ptrdiff_t offsets[WARP_SIZE];
} LoggedRequest;

// The first access that made this mistake at this place in a buffer.
typedef struct {
    DiagnosticKind kind;
    unsigned buffer, thread;
    uint64_t block;
    ptrdiff_t offset;
    size_t bytes;
    Location where;
} Mark;

typedef struct {
    LIST(LoggedBuffer) buffers;
    LIST(Site) sites;
    LIST(LoggedRequest) requests;
    LIST(Mark) marks;

    uint64_t wholeBlocks; // No request is missing from this many blocks at the start of the grid,
    bool lastBlockWhole;  // nor from the last block.
    bool buffersLeftOut, sitesLeftOut;
    size_t runs;
} LaunchLog;

extern LaunchLog emuLog;

void emuOpenLog(const Launch *launch);
void emuCloseLog(void);

void emuLogAccess(const Buffer *buffer, const Access *access);
void emuLogRequest(const Running *by, const Request *request, Lanes lanes, unsigned cost);
void emuLogMistake(DiagnosticKind kind, const Buffer *buffer, const Access *access);

// Neighbouring lanes whose offsets rise or fall evenly.
typedef struct {
    unsigned lane, count;
    ptrdiff_t offset, stride;
} LaneRun;

// Takes the first run out of `lanes`, which must not be empty.
LaneRun emuTakeRun(const LoggedRequest *request, Lanes *lanes);

#endif
