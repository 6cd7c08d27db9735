// Continues a prompt with real weights. `./primer generate` runs it, and deals with files and text.
// It reads a Request, the prompt's tokens, and the weights as floats in the order of model.h, all
// in binary from stdin. It prints each token as it is chosen.
// Build: nvcc -O2 -arch=native 25_gpt2/generate.cu -o generate
#include "forward.h"

typedef struct {
    int format, layers, heads, vocabulary, context;
    int given, wanted; // tokens of the prompt, and the most to add to them
    int stop;          // the token that ends a text
} Request;

static void readInput(void *to, size_t size, size_t count) {
    if (fread(to, size, count, stdin) != count)
        exitWith(PRIMER_BAD_USAGE, "the input ended early. `./primer generate` supplies it.");
}

// A piece at a time, so that the host never holds a second copy of the model.
static void readWeights(Model m) {
    enum { PIECE = 1 << 20 };
    float *floats = (float *)hostMalloc(PIECE * sizeof(float));
    void *converted = hostMalloc(PIECE * sizeOf(m.format));
    for (size_t first = 0, all = countWeights(m); first < all; first += PIECE) {
        size_t count = all - first < PIECE ? all - first : (size_t)PIECE;
        readInput(floats, sizeof(float), count);
        for (size_t i = 0; i < count; i++)
            storeValue(m.format, converted, i, floats[i]);
        CHECK(cudaMemcpy(m.weights + first * sizeOf(m.format), converted, count * sizeOf(m.format),
                         cudaMemcpyHostToDevice));
    }
    free(floats);
    free(converted);
}

static void saveLogits(const char *path, Model m, Text text, int passes) {
    size_t bytes = logitBytes(m, passes);
    void *h_logits = hostMalloc(bytes);
    CHECK(cudaMemcpy(h_logits, text.logits, bytes, cudaMemcpyDeviceToHost));
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(h_logits, 1, bytes, file) != bytes || fclose(file) != 0)
        exitWith(PRIMER_FAILED, "cannot write the logits to %s", path);
    free(h_logits);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(
        argc, argv, "Continues a prompt for `./primer generate`. --output gets the logits.",
        "--output");
    useDevice(opt.device);
    Request request;
    readInput(&request, sizeof request, 1);
    if (request.heads > MOST_HEADS)
        exitWith(PRIMER_BAD_USAGE, "the model may have at most %d heads.", MOST_HEADS);
    int *h_prompt = (int *)hostMalloc(request.given * sizeof(int));
    readInput(h_prompt, sizeof(int), request.given);
    int length = request.given + request.wanted - 1; // The last token is chosen, but never read.
    Model model = {(Format)request.format, request.layers,  request.heads,
                   request.vocabulary,     request.context, NULL};
    if (bytesInAll(model, length) > deviceBytesFree())
        exitWith(PRIMER_BAD_USAGE, "this model needs %.2f GiB of device memory, and %.2f is free.",
                 gibibytes(bytesInAll(model, length)), gibibytes(deviceBytesFree()));
    CHECK(cudaMalloc(&model.weights, countWeights(model) * sizeOf(model.format)));
    readWeights(model);
    Text text = startText(model, h_prompt, request.given, length);
    cudaGraphExec_t graph = recordPass(model, text, canStartEarly());

    int passes = 0;
    while (passes < length) {
        CHECK(cudaGraphLaunch(graph, 0));
        if (++passes < request.given) // The next token is still the prompt's.
            continue;
        int token; // The copy waits for the pass. That costs a little, and lets the text flow.
        CHECK(cudaMemcpy(&token, text.tokens + passes, sizeof token, cudaMemcpyDeviceToHost));
        printf("token %d\n", token);
        fflush(stdout);
        if (token == request.stop)
            break;
    }
    if (opt.output)
        saveLogits(opt.output, model, text, passes);

    CHECK(cudaGraphExecDestroy(graph));
    freeText(text);
    CHECK(cudaFree(model.weights));
    free(h_prompt);
    return 0;
}
