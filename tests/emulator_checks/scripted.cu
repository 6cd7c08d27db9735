// Runs a script of accesses, so that test_random.py can compare the emulator's verdicts and counts
// with its own. The arguments are the blocks, the threads of each, and the phases; then for each
// phase, block and thread a step. A phase's steps are followed by that phase's kind of barrier.
#include <stdlib.h>
#include <string>
#include <vector>

enum Action { NOTHING, READ, WRITE, READ_BYTE, WRITE_BYTE };
enum Barrier { NONE, HALF_WARP, WARP, BLOCK };

struct Step {
    int action, index, repeats, barrier;
};

__device__ int perform(Step step, int *words, int mark) {
    int sum = 0;
    for (int i = 0; i < step.repeats; i++) {
        if (step.action == READ)
            sum += words[step.index + i]; // read
        else if (step.action == WRITE)
            words[step.index + i] = mark * 0x01010101; // write
        else if (step.action == READ_BYTE)
            sum += ((char *)words)[step.index];
        else if (step.action == WRITE_BYTE)
            ((char *)words)[step.index] = (char)mark;
    }
    return sum;
}

__global__ void play(const Step *steps, int phases, int *words, int *sums, int *marks) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    for (int phase = 0; phase < phases; phase++) {
        Step step = steps[phase * gridDim.x * blockDim.x + thread];
        // Stores of equal values are not a race, so each gets a value of its own.
        sum += perform(step, words, step.repeats ? atomicAdd(marks, 1) % 127 + 1 : 0);
        if (step.barrier == HALF_WARP)
            __syncwarp(threadIdx.x % 32 < 16 ? 0x0000ffff : 0xffff0000);
        else if (step.barrier == WARP)
            __syncwarp();
        else if (step.barrier == BLOCK)
            __syncthreads();
    }
    sums[thread] = sum;
}

int main(int argc, char **argv) {
    if (argc < 4)
        return 2;
    int blocks = std::stoi(argv[1]), threads = std::stoi(argv[2]), phases = std::stoi(argv[3]);
    std::vector<int> script;
    for (int i = 4; i < argc; i++)
        script.push_back(std::stoi(argv[i]));

    Step *steps;
    int *words, *sums, *marks;
    cudaMalloc(&steps, script.size() * sizeof(int));
    cudaMalloc(&words, 4096);
    cudaMalloc(&sums, sizeof(int) * blocks * threads);
    cudaMalloc(&marks, sizeof(int));
    cudaMemcpy(steps, script.data(), script.size() * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(words, 0, 4096);
    cudaMemset(marks, 0, sizeof(int));
    play<<<blocks, threads>>>(steps, phases, words, sums, marks);
    return cudaDeviceReset();
}
