// A call returns once every rank that it involves has made its own, so their work enters all the
// streams together. NCCL may block in the same way, which is why one thread that drives several
// ranks has to put their calls in a group.
#include "libraries/nccl_ranks.h"

#include "report/diagnostic.h"
#include "report/stop.h"

#include <time.h>

// A wait is a deadlock once every process of the team has been all but idle in one for this long.
// Nothing is known of a rank that has yet to join, or is outside NCCL, so those get longer.
enum { PATIENCE_SECONDS = 3, LONG_PATIENCE = 15 };
enum { FIRST_POLL_NANOSECONDS = 20000, LONGEST_POLL_NANOSECONDS = 2000000 };
#define IDLE_SHARE 0.05

static LIST(Request) posted; // Oldest first.
static THREAD_LOCAL LIST(Request) grouped;
static THREAD_LOCAL int groupDepth;

// The oldest call by that rank that could pair with this one, or null.
static Request *partnerOf(const Request *request, int rank) {
    for (Request *other = posted.items; other < posted.items + posted.count; other++)
        if (other->waiting && other->rank.team == request->rank.team &&
            other->rank.number == rank &&
            (isPointToPoint(request) ? other->pattern == SEND + RECEIVE - request->pattern &&
                                           other->other == request->rank.number
                                     : other->pattern < SEND))
            return other;
    return NULL;
}

static const char *describe(const Request *request) {
    return emuPhrase("rank %d calls %s with count %zu, type %d, op %d and root or peer %d",
                     request->rank.number, request->call.name, request->count, request->type,
                     request->op, request->other);
}

static void checkAgreement(const Request *first, const Request *request) {
    if (first->count == request->count && first->type == request->type &&
        (isPointToPoint(first) || (first->pattern == request->pattern && first->op == request->op &&
                                   first->other == request->other)))
        return;
    Call call = request->stream ? request->call : first->call;
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_DEADLOCK, call.pc, 0);
    emuAppend(&diagnostic->title, "the ranks disagree in %s", call.name);
    emuAppend(&diagnostic->detail, "%s\n", describe(first));
    emuAppend(&diagnostic->detail, "%s\nGPUs would hang, or give wrong data", describe(request));
    emuAppend(&diagnostic->hint, "every rank must make the same calls, in the same order.");
    emuStopProgram();
}

static void settle(Request *request) {
    --*request->waiting;
    request->waiting = NULL;
}

// Returns a rank whose call is missing, or -1 after it has queued them all.
static int match(Request *request) {
    if (request->pattern == JOIN) {
        int absent = emuAbsentRank(request->rank.team);
        if (absent < 0)
            settle(request);
        return absent;
    }
    Request *parts[MAX_DEVICES] = {request}, copies[MAX_DEVICES];
    bool isPair = isPointToPoint(request);
    int count = isPair ? 2 : request->rank.team->roster->size;
    for (int i = isPair; i < count; i++) {
        int rank = isPair ? request->other : i;
        parts[i] = partnerOf(request, rank);
        if (!parts[i])
            return rank;
    }
    for (int i = 0; i < count; i++) {
        checkAgreement(request, parts[i]);
        copies[request->pattern == RECEIVE ? 1 - i : i] = *parts[i];
        settle(parts[i]);
    }
    emuQueueExchange(copies, count);
    return -1;
}

static void matchAll(void) {
    static size_t elsewhere; // Nothing here waits for those calls.
    for (size_t i = 0; i < grouped.count; i++)
        for (Request heard; emuHearOfCall(grouped.items[i].rank.team, &heard);) {
            heard.waiting = &elsewhere;
            APPEND(posted, heard);
        }
    size_t kept = 0;
    for (size_t i = 0; i < posted.count; i++)
        if (posted.items[i].waiting && posted.items[i].waiting != &elsewhere)
            match(&posted.items[i]);
    for (size_t i = 0; i < posted.count; i++)
        if (posted.items[i].waiting)
            posted.items[kept++] = posted.items[i];
    posted.count = kept;
}

static _Noreturn void reportDeadlock(const Request *request, int missing) {
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_DEADLOCK, request->call.pc, 0);
    emuAppend(&diagnostic->title, "%s on rank %d waits for rank %d, which %s", request->call.name,
              request->rank.number, missing,
              emuHasLeft(request->rank.team, missing) ? "has ended, or destroyed its communicator"
                                                      : "makes no matching call");
    emuAppend(&diagnostic->hint,
              "every rank must call it%s. If one thread drives several ranks, put their calls "
              "between ncclGroupStart and ncclGroupEnd.",
              request->pattern == JOIN ? ", with the same id" : "");
    emuStopProgram();
}

// The other process may be at work, or spinning in MPI's wait for this one. Nothing tells which.
static void mentionLongWait(const Request *request, int missing) {
    Diagnostic *diagnostic = emuDiagnose(NULL, KIND_CHECKS_LIMITED, request->call.pc, 0, 0);
    if (!diagnostic)
        return;
    diagnostic->severity = SEVERITY_WARNING;
    emuAppend(&diagnostic->title, "%s on rank %d has waited %d seconds for rank %d, and goes on",
              request->call.name, request->rank.number, LONG_PATIENCE, missing);
    emuAppend(&diagnostic->hint, "if that rank waits in MPI for this one, neither will return. "
                                 "Make the calls to MPI and NCCL in one order on every rank.");
    emuPrintDiagnostic(diagnostic);
}

static void markStalled(Team *team, bool stalled) {
    for (int rank = 0; rank < team->roster->size; rank++)
        if (!emuIsElsewhere(team, rank))
            team->roster->members[rank].stalled = stalled;
}

static void markGroupMoving(void) {
    for (size_t i = 0; i < grouped.count; i++)
        markStalled(grouped.items[i].rank.team, false);
}

static bool allAreStalled(const Team *team) {
    for (int rank = 0; rank < team->roster->size; rank++)
        if (!team->roster->members[rank].stalled && !emuHasLeft(team, rank))
            return false;
    return true;
}

// Called at the end of each period of PATIENCE_SECONDS.
static void lookForDeadlock(const size_t *waiting, int idleSeconds) {
    markGroupMoving();
    for (size_t i = 0; i < posted.count && idleSeconds; i++) {
        Request *request = &posted.items[i];
        int missing = request->waiting == waiting ? match(request) : -1;
        if (missing < 0)
            continue;
        Team *team = request->rank.team;
        markStalled(team, true);
        if (request->pattern == JOIN ? idleSeconds >= LONG_PATIENCE
                                     : emuHasLeft(team, missing) || allAreStalled(team))
            reportDeadlock(request, missing);
        if (idleSeconds >= LONG_PATIENCE)
            mentionLongWait(request, missing);
    }
}

static void submitGroup(void) {
    size_t waiting = grouped.count;
    for (Request *request = grouped.items; request < grouped.items + grouped.count; request++) {
        if (request->pattern != JOIN)
            emuAnnounce(request);
        request->waiting = &waiting;
        APPEND(posted, *request);
    }
    double since = emuSeconds();
    clock_t busy = clock();
    int idleSeconds = 0;
    struct timespec pause = {.tv_nsec = FIRST_POLL_NANOSECONDS};
    for (matchAll(); waiting; matchAll()) {
        if (emuSeconds() - since > PATIENCE_SECONDS) {
            bool idle = (double)(clock() - busy) < IDLE_SHARE * PATIENCE_SECONDS * CLOCKS_PER_SEC;
            idleSeconds = idle ? idleSeconds + PATIENCE_SECONDS : 0;
            lookForDeadlock(&waiting, idleSeconds);
            since = emuSeconds();
            busy = clock();
        }
        emuUnlock();
        nanosleep(&pause, NULL);
        emuLock();
        pause.tv_nsec = MIN(2 * pause.tv_nsec, LONGEST_POLL_NANOSECONDS);
    }
    markGroupMoving();
    free(grouped.items);
    memset(&grouped, 0, sizeof grouped);
}

void emuPostCall(Request request) {
    request.call = emuCall;
    APPEND(grouped, request);
    if (!groupDepth)
        submitGroup();
}

ncclResult_t ncclGroupStart(void) {
    groupDepth++;
    return ncclSuccess;
}

ncclResult_t ncclGroupEnd(void) {
    ENTER();
    if (!groupDepth)
        return REFUSE(ncclInvalidUsage, NULL, "no group was started");
    if (--groupDepth == 0)
        submitGroup();
    return ncclSuccess;
}
