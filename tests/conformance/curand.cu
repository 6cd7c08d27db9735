// cuRAND's device and host APIs. Words and uniform numbers must match to the bit. A GPU works out
// normal numbers with its approximate sine, so those are shown to two decimals.
//   nvcc curand.cu -lcurand
#include "digest.h"

#include <curand.h>
#include <curand_kernel.h>

#define STATUS(...) printf("%s -> %d\n", #__VA_ARGS__, int(__VA_ARGS__))

typedef unsigned long long Count;
typedef curandStatePhilox4_32_10_t Philox;
constexpr int THREADS = 256, EXACT = 16;

template <class State> __global__ void setUp(State *states, Count seed, Count step, Count offset) {
    curand_init(seed, threadIdx.x * step, offset + threadIdx.x, &states[threadIdx.x]);
}

template <class State> __global__ void drawExact(State *states, double *out) {
    State state = states[threadIdx.x];
    out += threadIdx.x * EXACT;
    for (int i = 0; i < EXACT; i += 4) {
        out[i] = curand(&state);
        out[i + 1] = curand_uniform(&state);
        out[i + 2] = curand_uniform_double(&state);
        curand_normal(&state); // Every other call draws two words.
        skipahead(Count(i) << 4 * i | 1, &state);
        skipahead_sequence(Count(i) << 3 * i, &state);
        out[i + 3] = curand(&state);
    }
    states[threadIdx.x] = state;
}

template <class State> __global__ void drawNormal(State *state, double *out) {
    for (int i = 0; i < 3; i++) {
        *out++ = curand_normal(state);
        *out++ = curand_normal_double(state);
    }
    for (int i = 0; i < 2; i++) {
        *out++ = curand_log_normal(state, 0.5f, 0.25f);
        *out++ = curand_log_normal_double(state, 0.5, 0.25);
    }
    *out++ = curand_normal2(state).y;
    *out++ = curand_normal2_double(state).y;
    *out++ = curand_log_normal2(state, 0, 1).x;
    *out++ = curand_log_normal2_double(state, 0, 1).y;
}

__global__ void drawFours(double *out) {
    Philox state;
    curand_init(7, ~0ULL, ~0ULL - 2, &state);
    *out++ = curand4(&state).y;
    *out++ = curand_uniform4(&state).w;
    *out++ = curand_uniform2_double(&state).y;
    *out++ = curand_normal4(&state).z;
    *out++ = curand_log_normal4(&state, 0, 1).w;
    *out++ = curand(&state);
}

__global__ void drawPoisson(double *out) {
    curandState state;
    curand_init(1234, 5, 0, &state);
    for (int i = 0; i < 12; i++)
        out[i] = curand_poisson(&state, i < 8 ? 0.5 + 9 * i - i % 2 : 5000);
}

template <class State> void tryDeviceApi(const char *name) {
    printf("%s: a state has %zu bytes\n", name, sizeof(State));
    Results<State> states(THREADS);
    Results<double> out(THREADS * EXACT);
    const Count starts[][3] = {
        {0, 0, 0}, {1234, 1, 0}, {0xfedcba9876543210, 0x0456789abcde, ~0ULL << 9}};
    for (const Count *start : starts) {
        setUp<<<1, THREADS>>>(states.device, start[0], start[1], start[2]);
        drawExact<<<1, THREADS>>>(states.device, out.device);
        printDigest("all", download(out.device, out.count));
        out.print("first", 4, " %.17g");
        drawNormal<<<1, 1>>>(states.device, out.device);
        out.print("normal", 14, " %.2f");
    }
}

// Each kind of output in turn, so that each must also leave the generator where a GPU does.
void drawAll(curandGenerator_t generator, int count) {
    Results<unsigned> words(count);
    Results<float> floats(count);
    Results<double> doubles(count);
    int even = count / 2 * 2;
    curandGenerate(generator, words.device, count);
    printDigest("words", download(words.device, count));
    curandGenerateUniformDouble(generator, doubles.device, count);
    printDigest("doubles", download(doubles.device, count));
    curandGenerateNormal(generator, floats.device, even, 10, 1.5f);
    printf("last %.2f ", download(floats.device, even).back());
    floats.print("normal", 4, " %.2f");
    curandGenerateNormalDouble(generator, doubles.device, even, -1, 3);
    printf("last %.9f ", download(doubles.device, even).back());
    doubles.print("normal doubles", 4, " %.9f");
    curandGenerateLogNormal(generator, floats.device, 4, 0, 0.5f);
    floats.print("log-normal", 4, " %.2f");
    curandGenerateLogNormalDouble(generator, doubles.device, 4, 0, 0.5);
    doubles.print("log-normal doubles", 4, " %.9f");
    curandGenerateUniform(generator, floats.device, count);
    printDigest("floats", download(floats.device, count));
}

void tryHostApi(const char *name, curandRngType_t type) {
    printf("%s, host API\n", name);
    curandGenerator_t generator;
    Results<unsigned> words(3);
    auto show = [&](const char *label) {
        curandGenerate(generator, words.device, 3);
        words.print(label, 3, " %08x");
    };
    STATUS(curandCreateGenerator(&generator, type));
    show("no seed");
    STATUS(curandSetPseudoRandomGeneratorSeed(generator, 1234));
    show("seed 1234");
    show("more");
    curandSetPseudoRandomGeneratorSeed(generator, 1234);
    show("the same seed");
    STATUS(curandSetGeneratorOffset(generator, 0));
    show("the same offset");
    curandSetGeneratorOffset(generator, 5);
    show("offset 5");
    curandSetPseudoRandomGeneratorSeed(generator, 99);
    show("seed 99");
    STATUS(curandGenerateSeeds(generator));
    show("after curandGenerateSeeds");
    STATUS(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DEFAULT));
    show("the same ordering");
    for (curandOrdering_t order : {CURAND_ORDERING_PSEUDO_LEGACY, CURAND_ORDERING_PSEUDO_BEST}) {
        curandSetGeneratorOrdering(generator, order);
        show("another ordering");
        curandSetGeneratorOffset(generator, order);
        drawAll(generator, 300000);
    }
    curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DEFAULT);
    for (int count : {7, 5001, 300002}) {
        printf("%d of each\n", count);
        curandSetGeneratorOffset(generator, count == 5001 ? (1ULL << 40) + 3 : 0);
        drawAll(generator, count);
    }
    curandSetPseudoRandomGeneratorSeed(generator, 99);
    show("the same seed, after numbers of two words");
    drawAll(generator, 5000);
    curandGenerateSeeds(generator);
    show("curandGenerateSeeds, likewise");
    drawAll(generator, 5000);
    curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DEFAULT);
    show("the same ordering, likewise");
    STATUS(curandGenerateNormal(generator, (float *)words.device, 3, 0, 1));
    STATUS(curandGenerate(generator, words.device, 0));
    STATUS(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
    STATUS(curandDestroyGenerator(generator));

    float onHost[2];
    STATUS(curandCreateGeneratorHost(&generator, type));
    for (int again = 0; again < 2; again++) {
        curandSetPseudoRandomGeneratorSeed(generator, 1234);
        curandGenerateUniform(generator, onHost, 2);
        printf("on the host: %.9g %.9g\n", onHost[0], onHost[1]);
    }
    curandDestroyGenerator(generator);
}

int main() {
    tryDeviceApi<curandState>("XORWOW");
    tryDeviceApi<curandStateMRG32k3a>("MRG32k3a");
    tryDeviceApi<Philox>("Philox");
    Results<double> out(12);
    drawFours<<<1, 1>>>(out.device);
    out.print("fours", 6, " %.2f");
    drawPoisson<<<1, 1>>>(out.device);
    out.print("Poisson", 12, " %g");
    tryHostApi("XORWOW", CURAND_RNG_PSEUDO_DEFAULT);
    tryHostApi("MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A);
    tryHostApi("Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10);
    curandGenerator_t generator;
    STATUS(curandCreateGenerator(&generator, curandRngType_t(7)));
    STATUS(curandGenerateSeeds(nullptr));
}
