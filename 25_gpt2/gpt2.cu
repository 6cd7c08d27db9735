// GPT-2 writes a text one token at a time. Five ways to run the same passes, on seeded weights:
// with no cache, with one, fused, as a graph, and with early starts. forward.h has the pass itself.
// Build: nvcc -O2 -arch=native 25_gpt2/gpt2.cu -o gpt2
#include "forward.h"
#include "reference.h"

enum { NO_CACHE, CACHE, FUSED, GRAPH, EARLY, STEPS };
static const char *const stepNames[STEPS] = {"no cache", "key-value cache", "fused", "graph",
                                             "early starts"};
enum { LONGEST_WITHOUT_CACHE = 64 }; // tokens; the work grows with their square

static void writeText(int step, Model model, Text text, cudaGraphExec_t graph) {
    Pass pass = {model, text, step == FUSED, {0, false}};
    CHECK(cudaMemsetAsync(text.position, 0, sizeof(int)));
    for (int token = 0; token < text.length; token++) {
        if (step == NO_CACHE) { // Work out the keys and values of all earlier tokens again.
            CHECK(cudaMemsetAsync(text.position, 0, sizeof(int)));
            for (int earlier = 0; earlier < token; earlier++)
                launchPass(pass);
        }
        if (step >= GRAPH)
            CHECK(cudaGraphLaunch(graph, 0));
        else
            launchPass(pass);
    }
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Writes --n tokens with a seeded GPT-2, whose vocabulary has --m.",
                     "--n 32|3 --m 50257|101 --nz 12|1 --heads 12|2 --seed 1 --repeat 5 --json");
    if (opt.heads > MOST_HEADS)
        exitWith(PRIMER_BAD_USAGE, "--heads must be at most %d.", MOST_HEADS);
    if (opt.n > 1 << 20 || opt.m > 1 << 24 || opt.nz > 1 << 10)
        exitWith(PRIMER_BAD_USAGE, "too large: --n can be 2^20, --m 2^24 and --nz 2^10.");
    useDevice(opt.device);
    int length = (int)opt.n, prompt[2];
    Model h_model = {FP32, (int)opt.nz, opt.heads, (int)opt.m, length, NULL};
    requireMemory(bytesInAll(h_model, length), bytesInAll(h_model, length));
    fillInts(prompt, 2, opt.seed, 0, h_model.vocabulary - 1);
    printf("%zu weights\n", countWeights(h_model));
    int last = canStartEarly() ? EARLY : GRAPH;
    if (last != EARLY)
        printf("Early starts are left out: they need a device and a build for sm_90 or later.\n");

    for (int f = FP32; f <= BF16; f++) {
        h_model.format = (Format)f;
        size_t bytes = countWeights(h_model) * sizeOf(h_model.format);
        h_model.weights = (char *)hostMalloc(bytes);
        fillModel(h_model, opt.seed);
        Model d_model = h_model;
        CHECK(cudaMalloc(&d_model.weights, bytes));
        CHECK(cudaMemcpy(d_model.weights, h_model.weights, bytes, cudaMemcpyHostToDevice));
        Text text = startText(d_model, prompt, 2, length);

        printf("%s, %d tokens%s:\n", nameOf(h_model.format), length,
               length > LONGEST_WITHOUT_CACHE ? ", which is too many to write with no cache" : "");
        double worst = 0;
        for (int step = length > LONGEST_WITHOUT_CACHE ? CACHE : NO_CACHE; step <= last; step++) {
            cudaGraphExec_t graph = step >= GRAPH ? recordPass(d_model, text, step == EARLY) : NULL;
            poisonText(d_model, text);
            Timer timer = startTimer(opt.repeat);
            while (timerRunning(&timer))
                writeText(step, d_model, text, graph);
            worst = fmax(worst, checkText(stepNames[step], h_model, text, prompt));
            printTiming(stepNames[step], &timer, bytesToGenerate(d_model, length));
            if (!onEmulator())
                printf("%47.0f tokens/s\n", 1e3 * length / timer.medianMs);
            if (graph)
                CHECK(cudaGraphExecDestroy(graph));
        }
        printToleranceUsed(worst);

        freeText(text);
        CHECK(cudaFree(d_model.weights));
        free(h_model.weights);
    }
    return reportVerified();
}
