// A bad value stops the program before main, so that a typing error never passes for a default.
#include "support/settings.h"

#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

Settings emuSettings;

// Each file that is compiled with --fast defines this.
extern const char cuemuBuiltFast __attribute__((weak));

// A program that is about several devices may define this. CUEMU_DEVICES still overrides it.
extern const int cuemuDefaultDevices __attribute__((weak));

static int64_t wholeNumber(const char *name, double fallback, double least, double most) {
    const char *text = getenv(name);
    if (!text || !*text)
        return (int64_t)fallback;
    char *end;
    double value = strtod(text, &end);
    if (!*end && value >= least && value <= most && value == (double)(int64_t)value)
        return (int64_t)value;
    fprintf(stderr, "cuemu: error: %s must be a whole number from %.0f to %.0f, not '%s'\n", name,
            least, most, text);
    _exit(2);
}

static bool isLimited(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

// The program may change its folder before the report is written.
static const char *absolutePath(const char *path) {
    char folder[4096], *joined;
    if (path[0] == '/' || !getcwd(folder, sizeof folder) ||
        asprintf(&joined, "%s/%s", folder, path) < 0)
        return path;
    return joined;
}

static int usableCores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MAX_WORKERS;
}

static void refuseIfBuiltFast(bool wanted, const char *setting) {
    if (!wanted || !emuSettings.builtFast)
        return;
    fprintf(stderr, "cuemu: error: %s needs a program that was built without --fast\n", setting);
    _exit(2);
}

void emuReadSettings(void) {
    const char *report = getenv("CUEMU_REPORT"), *trace = getenv("CUEMU_TRACE");
    bool builtFast = &cuemuBuiltFast != NULL;
    bool limited = isLimited(RLIMIT_AS) || isLimited(RLIMIT_DATA);
    int64_t workers = wholeNumber("CUEMU_THREADS", limited ? 1 : usableCores(), 1, 4096);
    bool debug = wholeNumber("CUEMU_DEBUG", 0, 0, 1);
    emuSettings = (Settings){
        .checks = wholeNumber("CUEMU_CHECKS", !builtFast, 0, 1),
        .builtFast = builtFast,
        .debug = debug,
        .showProgress = wholeNumber("CUEMU_PROGRESS", !debug && isatty(STDERR_FILENO), 0, 1),
        .printCounters = wholeNumber("CUEMU_COUNTERS", 0, 0, 1),
        .skipKernels = wholeNumber("CUEMU_SKIP_KERNELS", 0, 0, 1),
        .tolerateRaces = wholeNumber("CUEMU_TOLERATE_RACES", 0, 0, 1),
        .tolerateUnwritten = wholeNumber("CUEMU_TOLERATE_UNWRITTEN", 0, 0, 1),
        .devices = (int)wholeNumber("CUEMU_DEVICES", &cuemuDefaultDevices ? cuemuDefaultDevices : 1,
                                    0, MAX_DEVICES),
        .workers = debug ? 1 : (unsigned)MIN(workers, MAX_WORKERS),
        .deviceBytes = (size_t)wholeNumber("CUEMU_MEMORY_MB", 4096, 1, 1 << 20) << 20,
        .maxSteps = wholeNumber("CUEMU_MAX_STEPS", 1e9, 1e4, 1e18),
        .reportPath = report && *report ? absolutePath(report) : NULL,
        .tracePath = trace && *trace ? trace : NULL,
        .addressSpaceLimited = limited,
    };
    refuseIfBuiltFast(emuSettings.checks, "CUEMU_CHECKS=1");
    refuseIfBuiltFast(emuSettings.printCounters, "CUEMU_COUNTERS=1");
    refuseIfBuiltFast(emuSettings.tracePath, "CUEMU_TRACE");
}
