// The handler runs on a stack of its own, so that it can report a full one.
#include "process/crash.h"

#include "checks/bad_address.h"
#include "checks/nan.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "report/stop.h"
#include "support/cores.h"
#include "workers/worker.h"

#include <signal.h>
#include <ucontext.h>

static Pc faultingPc(const ucontext_t *context) {
#if defined(__x86_64__)
    return (Pc)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return (Pc)context->uc_mcontext.pc;
#else
    (void)context;
    return CALLER(); // Not in the user's code, so the stack is searched.
#endif
}

static void crashInKernel(const Running *by, int signal, uintptr_t address, Pc pc) {
    if (signal == SIGSEGV && !emuIsStackGuard(by->thread->stack, address))
        emuFaultOnAddress(&(Access){.by = by, .address = address, .pc = pc});
    if (signal == SIGFPE)
        emuStopAtDivisionByZero(by, pc);
    Diagnostic *diagnostic = emuDiagnosticAt(by, KIND_CRASH, pc, 0);
    if (signal == SIGSEGV) {
        emuAppend(&diagnostic->title, "stack overflow %s", emuInThread(by));
        emuAppend(&diagnostic->hint,
                  "look for endless recursion, or move a large local array to global memory.");
    } else {
        emuAppend(&diagnostic->title, "%s %s", strsignal(signal), emuInThread(by));
    }
    emuStopProgram();
}

static void onSignal(int number, siginfo_t *information, void *context) {
    static bool dying;
#ifdef __x86_64__
    if (number == SIGFPE && information->si_code == FPE_FLTINV && runningThread()) {
        emuNoteInvalidResult(runningThread(), faultingPc(context));
        ((ucontext_t *)context)->uc_mcontext.fpregs->mxcsr |= MASK_OF_INVALID;
        return;
    }
#endif
    if (!dying) {
        Pc pc = faultingPc(context);
        if (runningThread())
            crashInKernel(runningThread(), number, (uintptr_t)information->si_addr, pc);
        if (!emuIsHelperCore()) // The thread that it helps holds the lock.
            emuLock();
        dying = true;
        if (number != SIGABRT) { // Whoever aborts has said why.
            Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_CRASH, pc, 0);
            emuAppend(&diagnostic->title, "the host code crashed: %s", strsignal(number));
            if (number == SIGSEGV)
                emuAppend(&diagnostic->hint, "look for a null pointer, an index out of range, or a "
                                             "local array too large for the stack.");
        }
        emuConclude(128 + number);
    }
    signal(number, SIG_DFL);
    raise(number);
}

void emuCatchCrashes(void) {
    emuProvideSignalStack();
    // SA_NODEFER: a kernel's fault leaves the handler by a long jump, and never returns.
    struct sigaction action = {.sa_sigaction = onSignal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
}
