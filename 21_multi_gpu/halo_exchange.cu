// Spreads heat over a plate whose rows are shared out between the GPUs. Each computes its two edge
// rows first, and sends them to its neighbours while it computes the rest.
// Build: nvcc 21_multi_gpu/halo_exchange.cu -o halo_exchange
#include "parts.h"

enum { STEPS = 6 };

// The mean of a cell's four neighbours. Beyond the plate it is 0.
__host__ __device__ static float meanAround(const float *in, size_t i, size_t nx) {
    float left = i % nx > 0 ? in[i - 1] : 0, right = i % nx + 1 < nx ? in[i + 1] : 0;
    return (left + right + in[i - nx] + in[i + nx]) / 4;
}

// The plate has a row of zeros above it and another below.
static void spreadOnHost(float *plate, size_t nx, size_t ny) {
    float *next = (float *)hostMalloc(nx * ny * sizeof(float));
    for (int step = 0; step < STEPS; step++) {
        for (size_t i = 0; i < nx * ny; i++)
            next[i] = meanAround(plate, nx + i, nx);
        memcpy(plate + nx, next, nx * ny * sizeof(float));
    }
    free(next);
}

__global__ void spread(const float *in, float *out, size_t nx, size_t firstRow, size_t rows) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < rows * nx)
        out[firstRow * nx + i] = meanAround(in, firstRow * nx + i, nx);
}

// Rows 1 to `rows` are its own. Rows 0 and rows + 1 are the halo: copies of its neighbours' edges.
typedef struct {
    int device;
    size_t rows;
    float *d_cells[2]; // Each step reads one and writes the other.
    cudaStream_t edges, inner;
    cudaEvent_t edgesSent, innerDone;
} Slab;

static void queueRows(const Slab *s, int now, size_t nx, size_t first, size_t rows,
                      cudaStream_t stream) {
    spread<<<blocksFor(rows * nx), THREADS, 0, stream>>>(s->d_cells[now], s->d_cells[1 - now], nx,
                                                         first, rows);
    CHECK(cudaGetLastError());
}

static void sendRow(const Slab *from, size_t row, const Slab *to, size_t haloRow, int which,
                    size_t nx) {
    CHECK(cudaMemcpyPeerAsync(to->d_cells[which] + haloRow * nx, to->device,
                              from->d_cells[which] + row * nx, from->device, nx * sizeof(float),
                              from->edges));
}

static void queueStep(const Slab *slabs, int parts, int now, size_t nx) {
    const Slab *last = slabs + parts - 1;
    // All the waits come first, while the events still stand for the step before.
    for (const Slab *s = slabs; s <= last; s++) {
        CHECK(cudaStreamWaitEvent(s->inner, s->edgesSent));
        CHECK(cudaStreamWaitEvent(s->edges, s->innerDone));
        if (s > slabs)
            CHECK(cudaStreamWaitEvent(s->edges, s[-1].edgesSent));
        if (s < last)
            CHECK(cudaStreamWaitEvent(s->edges, s[1].edgesSent));
    }
    for (const Slab *s = slabs; s <= last; s++) {
        CHECK(cudaSetDevice(s->device));
        queueRows(s, now, nx, 1, 1, s->edges);
        queueRows(s, now, nx, s->rows, 1, s->edges);
        if (s > slabs)
            sendRow(s, 1, s - 1, s[-1].rows + 1, 1 - now, nx);
        if (s < last)
            sendRow(s, s->rows, s + 1, 0, 1 - now, nx);
        CHECK(cudaEventRecord(s->edgesSent, s->edges));
        if (s->rows > 2) // The bulk of the work needs no halo, so it runs beside the copies.
            queueRows(s, now, nx, 2, s->rows - 2, s->inner);
        CHECK(cudaEventRecord(s->innerDone, s->inner));
    }
}

// h_rows starts at the row above the slab's own.
static Slab createSlab(int device, const float *h_rows, size_t rows, size_t nx) {
    Slab s = {};
    s.device = device;
    s.rows = rows;
    size_t bytes = (rows + 2) * nx * sizeof(float);
    CHECK(cudaSetDevice(device));
    for (int i = 0; i < 2; i++) {
        CHECK(cudaMalloc(&s.d_cells[i], bytes));
        CHECK(cudaMemcpy(s.d_cells[i], h_rows, bytes, cudaMemcpyHostToDevice));
    }
    int least, greatest; // The neighbours wait for the edges, so those go first.
    CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    CHECK(cudaStreamCreateWithPriority(&s.edges, cudaStreamDefault, greatest));
    CHECK(cudaStreamCreateWithPriority(&s.inner, cudaStreamDefault, least));
    CHECK(cudaEventCreateWithFlags(&s.edgesSent, cudaEventDisableTiming));
    CHECK(cudaEventCreateWithFlags(&s.innerDone, cudaEventDisableTiming));
    CHECK(cudaDeviceSynchronize()); // Before any neighbour writes into the halo.
    return s;
}

static void destroySlab(const Slab *s) {
    CHECK(cudaEventDestroy(s->edgesSent));
    CHECK(cudaEventDestroy(s->innerDone));
    CHECK(cudaStreamDestroy(s->edges));
    CHECK(cudaStreamDestroy(s->inner));
    CHECK(cudaFree(s->d_cells[0]));
    CHECK(cudaFree(s->d_cells[1]));
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Overlaps a halo exchange with a stencil.",
                               "--nx 2048|67 --ny 2048|50 --seed 1");
    useDevice(opt.device);
    size_t nx = opt.nx, ny = opt.ny, bytes = nx * (ny + 2) * sizeof(float);
    requireMemory(3 * bytes, 6 * bytes);
    int parts = countParts(ny);
    enablePeerAccess();

    float *h_plate = (float *)hostMalloc(bytes), *h_out = (float *)hostMalloc(bytes);
    memset(h_plate, 0, bytes);
    fillFloats(h_plate + nx, nx * ny, opt.seed);
    Slab slabs[MOST_PARTS];
    for (int p = 0; p < parts; p++) {
        size_t first = startOf(p, parts, ny), rows = startOf(p + 1, parts, ny) - first;
        slabs[p] = createSlab(deviceOf(p), h_plate + first * nx, rows, nx);
    }

    for (int step = 0; step < STEPS; step++)
        queueStep(slabs, parts, step % 2, nx);

    for (int p = 0; p < parts; p++) {
        CHECK(cudaSetDevice(slabs[p].device)); // This copy waits for both of the slab's streams.
        CHECK(cudaMemcpy(h_out + startOf(p, parts, ny) * nx, slabs[p].d_cells[STEPS % 2] + nx,
                         slabs[p].rows * nx * sizeof(float), cudaMemcpyDeviceToHost));
    }
    spreadOnHost(h_plate, nx, ny);
    printf("%d steps on %d slabs\n", STEPS, parts);
    checkFloats("the plate", h_plate + nx, h_out, nx * ny, 0, 0);

    for (int p = 0; p < parts; p++)
        destroySlab(&slabs[p]);
    free(h_plate);
    free(h_out);
    return reportVerified();
}
