// Uses common/ as a lesson would, one case a run: common_cases CASE [ARGS]. test_*.py judge it.
#include "../../common/device_check.h"

static int number(const char *text) {
    return (int)strtol(text, NULL, 10);
}

static int showOptions(int argc, char **argv, const char *defaults) {
    Options opt = parseOptions(argc, argv, "Shows its options.", defaults);
    printf("n=%zu nx=%zu ny=%zu block=%ux%ux%u seed=%u repeat=%d device=%d\n", opt.n, opt.nx,
           opt.ny, opt.block.x, opt.block.y, opt.block.z, opt.seed, opt.repeat, opt.device);
    printf("nz=%zu radius=%d input=%s output=%s\n", opt.nz, opt.radius,
           opt.input ? opt.input : "none", opt.output ? opt.output : "none");
    return 0;
}

// One line of stdin is one size; one line of stdout is its status and value.
static int readSizes(void) {
    char line[256];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        uint64_t size = 0;
        SizeStatus status = parseSize(line, &size);
        const char *names[] = {"ok", "malformed", "negative", "large"};
        printf("%s %llu\n", names[status], status == SIZE_OK ? (unsigned long long)size : 0);
    }
    return 0;
}

// ARGS are FIRST LAST STEP VALUE: those elements of 1000 become VALUE, or poison.
static int spoil(char **argv) {
    enum { N = 1000 };
    float expected[N], got[N];
    fillFloats(expected, N, 1);
    memcpy(got, expected, sizeof got);
    for (int i = number(argv[1]); i <= number(argv[2]); i += number(argv[3])) {
        if (strcmp(argv[4], "poison") == 0)
            poisonHost(&got[i], sizeof(float));
        else
            got[i] = strtof(argv[4], NULL);
    }
    checkResult(expected, got, N);
    return 0;
}

// ARGS are TYPE EXPECTED GOT.
static int compare(char **argv) {
    double expected = strtod(argv[2], NULL), got = strtod(argv[3], NULL);
    if (strcmp(argv[1], "float") == 0) {
        float pair[] = {(float)expected, (float)got};
        checkResult(&pair[0], &pair[1], 1);
    } else if (strcmp(argv[1], "double") == 0) {
        checkDoubles("pair", &expected, &got, 1, 1e-12, 1e-20);
    } else if (strcmp(argv[1], "int") == 0) {
        int pair[] = {(int)expected, (int)got};
        checkInts("pair", &pair[0], &pair[1], 1);
    } else if (strcmp(argv[1], "unsigned") == 0) {
        unsigned pair[] = {(unsigned)expected, (unsigned)got};
        checkUnsigneds("pair", &pair[0], &pair[1], 1);
    } else if (strcmp(argv[1], "count") == 0) {
        unsigned long long pair[] = {(unsigned long long)expected, (unsigned long long)got};
        checkCounts("pair", &pair[0], &pair[1], 1);
    } else if (strcmp(argv[1], "value") == 0) {
        checkValue("pair", expected, got, 0.01, 0);
    } else if (strcmp(argv[1], "error") == 0) {
        checkError("pair", (cudaError_t)(int)expected, (cudaError_t)(int)got);
    } else if (strcmp(argv[1], "that") == 0) {
        checkThat(expected == got, "they are equal");
    }
    return reportVerified();
}

static int calls = 0;

static cudaError_t counted(int error) {
    calls++;
    return (cudaError_t)error;
}

static int useCheck(int error) {
    if (error >= 0)
        CHECK(counted(error));
    else
        printf("else\n");
    printf("calls=%d\n", calls);
    return 0;
}

static int showData(unsigned seed) {
    enum { N = 200 };
    float a[N], b[N];
    int dice[N];
    fillFloats(a, N, seed);
    fillFloats(b, N, seed);
    fillInts(dice, N, seed, -2, 3);
    for (int i = 0; i < N; i++)
        printf("%.9g %.9g %d\n", a[i], b[i], dice[i]);
    return 0;
}

static int summarise(int count, char **samples) {
    Timer timer = {};
    timer.repeat = count;
    for (int i = 0; i < count; i++)
        timer.samplesMs[i] = strtof(samples[i], NULL);
    summariseSamples(&timer);
    printf("%g %g\n", timer.medianMs, timer.spread);
    return 0;
}

__global__ void countLaunch(int *count) {
    *count += 1;
}

static int timeKernel(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Times a kernel.", "--n 1 --repeat 5 --json");
    useDevice(opt.device);
    requireMemory(0, opt.n * sizeof(int));
    int *d_count, launches = 0;
    CHECK(cudaMalloc(&d_count, sizeof(int)));
    CHECK(cudaMemset(d_count, 0, sizeof(int)));
    Timer timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        countLaunch<<<1, 1>>>(d_count);
    CHECK(cudaMemcpy(&launches, d_count, sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_count));
    checkValue("launches", onEmulator() ? 1 : WARM_UP_RUNS + opt.repeat, launches, 0, 0);
    printTiming("a \"quoted\" label", &timer, 8);
    printFlops("flops", &timer, 1);
    printTransfer("transfer", &timer, 8);
    printSeconds("seconds", 0.25);
    return reportVerified();
}

__global__ void compareAllButOne(Tally *tallies, size_t n) {
    FOR_EACH_INDEX (i, n - 1)
        tallyElement(tallies, i, 0, 0, 0);
}

// Input made on the device must equal the host's, until ARGS, FAULT, spoils it.
static int onDevice(const char *fault) {
    enum { N = 3000 };
    static float floats[N];
    static unsigned words[N];
    float *d_floats;
    unsigned *d_words;
    CHECK(cudaMalloc(&d_floats, 2 * sizeof floats));
    CHECK(cudaMalloc(&d_words, 2 * sizeof words));
    uint64_t first = fillDeviceFloats(d_floats, N, 1), second = fillDeviceWords(d_words, N, 1, 255);
    checkThat(floatAt(first, 7) != floatAt(first, (1ULL << 32) + 7), "2^32 changes the input");
    for (size_t i = 0; i < N; i++) {
        floats[i] = floatAt(first, i);
        words[i] = wordAt(second, i) & 255;
    }
    if (strcmp(fault, "poison") == 0)
        poisonHost(&floats[300], 2000 * sizeof(float));
    floats[N - 1] += strcmp(fault, "float") == 0 ? 1e-4f : 1e-6f;
    words[1234] += strcmp(fault, "word") == 0;
    CHECK(cudaMemcpy(d_floats + N, floats, sizeof floats, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_words + N, words, sizeof words, cudaMemcpyHostToDevice));
    checkDeviceFloats("floats", d_floats, d_floats + N, N, 1e-5, 0);
    checkDeviceWords("words", d_words, d_words + N, N);
    if (strcmp(fault, "short") == 0) {
        Tally *d_tallies = startTallies(N);
        compareAllButOne<<<sweepBlocks(N), SWEEP_THREADS>>>(d_tallies, N);
        checkTallies("short", d_tallies, N);
    }
    CHECK(cudaFree(d_floats));
    CHECK(cudaFree(d_words));
    return reportVerified();
}

// Asks for permission only: it allocates nothing, managed or not.
static int require(char **argv) {
    size_t amount = strtoull(argv[2], NULL, 10);
    if (strcmp(argv[1], "host") == 0)
        requireMemory(amount, 0);
    else if (strcmp(argv[1], "grid") == 0)
        requireGrid(amount);
    else if (strcmp(argv[1], "capability") == 0)
        requireComputeCapability((int)amount, 0, "time travel");
    else if (strcmp(argv[1], "managed_percent") == 0)
        requireManagedMemory(deviceBytesFree() / 100 * amount);
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 2)
        exitWith(PRIMER_BAD_USAGE, "name a case");
    const char *name = argv[1];
    argc--, argv++;
    if (strcmp(name, "vector") == 0)
        return showOptions(argc, argv, "--n 16M|1000 --block 256 --seed 1 --repeat 21 --json");
    if (strcmp(name, "matrix") == 0)
        return showOptions(argc, argv, "--nx 5 --ny 7 --block 32x8");
    if (strcmp(name, "volume") == 0)
        return showOptions(argc, argv, "--nx 5 --ny 7 --nz 3 --radius 2 --input --output");
    if (strcmp(name, "on_device") == 0)
        return onDevice(argv[1]);
    if (strcmp(name, "sizes") == 0)
        return readSizes();
    if (strcmp(name, "spoil") == 0)
        return spoil(argv);
    if (strcmp(name, "compare") == 0)
        return compare(argv);
    if (strcmp(name, "check") == 0)
        return useCheck(number(argv[1]));
    if (strcmp(name, "data") == 0)
        return showData((unsigned)number(argv[1]));
    if (strcmp(name, "samples") == 0)
        return summarise(argc - 1, argv + 1);
    if (strcmp(name, "timer") == 0)
        return timeKernel(argc, argv);
    if (strcmp(name, "require") == 0)
        return require(argv);
    exitWith(PRIMER_BAD_USAGE, "there is no case %s", name);
}
