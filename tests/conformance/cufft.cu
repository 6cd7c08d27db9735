// cuFFT. Each transform is compared with the definition, element by element, at the places where
// the layout says that they are. Two values show the sign and the scale.
//   nvcc cufft.cu -lcufft
#include "digest.h"

#include <cufftXt.h>
#include <math.h>

#define STATUS(...) printf("%s -> %d\n", #__VA_ARGS__, int(__VA_ARGS__))

constexpr int COUNT = 8192;
constexpr double UNTOUCHED = 12345;

struct Shape {
    int rank, n[3], batch; // The last `rank` sizes count.
    bool inPlace;
    int padding, stride; // If the stride is not 0, the plan describes its layouts.
};

// Where a side's numbers are. A stride above 1 interleaves the batch.
struct Layout {
    int parts, width, embed[3], stride, distance;

    Layout(const Shape &shape, bool isReal, bool isHalved) : parts(isReal ? 1 : 2) {
        int halved = shape.n[2] / 2 + 1;
        width = isHalved ? halved : shape.n[2];
        embed[0] = shape.n[0];
        embed[1] = shape.n[1] + (shape.rank > 1 ? shape.padding : 0);
        embed[2] = (isReal && shape.inPlace ? 2 * halved : width) + shape.padding;
        stride = shape.stride ? shape.stride : 1;
        distance = stride > 1 ? 1 : embed[0] * embed[1] * embed[2];
    }
    int at(int member, const int *i) const {
        return parts * (member * distance + stride * ((i[0] * embed[1] + i[1]) * embed[2] + i[2]));
    }
};

template <class Visit> void forEachIndex(const Shape &shape, int width, Visit visit) {
    for (int flat = 0; flat < shape.n[0] * shape.n[1] * width; flat++) {
        int i[] = {flat / width / shape.n[1], flat / width % shape.n[1], flat % width};
        visit(i);
    }
}

double2 signalAt(int member, const int *i, bool isReal) {
    int mix = 5 * member + 11 * i[0] + 7 * i[1] + i[2] * i[2] + i[2] * i[1];
    return {mix % 9 - 3.75, isReal ? 0 : mix % 5 - 2.5};
}

double2 spectrumAt(const Shape &shape, int member, const int *k, bool isReal, int sign) {
    double2 sum = {0, 0};
    forEachIndex(shape, shape.n[2], [&](const int *i) {
        double turns = 0;
        for (int axis = 0; axis < 3; axis++)
            turns += double(i[axis]) * k[axis] / shape.n[axis];
        double2 root = {cos(2 * M_PI * turns), sign * sin(2 * M_PI * turns)};
        sum = cuCadd(sum, cuCmul(signalAt(member, i, isReal), root));
    });
    return sum;
}

cufftHandle planFor(Shape shape, cufftType type, Layout in, Layout out) {
    cufftHandle plan;
    int first = 3 - shape.rank, *n = shape.n;
    cufftResult result =
        shape.stride
            ? cufftPlanMany(&plan, shape.rank, n + first, in.embed + first, in.stride, in.distance,
                            out.embed + first, out.stride, out.distance, type, shape.batch)
        : shape.rank == 1 ? cufftPlan1d(&plan, n[2], type, shape.batch)
        : shape.batch > 1 ? cufftPlanMany(&plan, shape.rank, n + first, nullptr, 7, 7, nullptr, 7,
                                          7, type, shape.batch)
        : shape.rank == 2 ? cufftPlan2d(&plan, n[1], n[2], type)
                          : cufftPlan3d(&plan, n[0], n[1], n[2], type);
    printf(" plan %d,", result);
    return plan;
}

cufftResult execute(cufftHandle plan, cufftType type, void *in, void *out, int sign) {
    switch (type) {
    case CUFFT_C2C:
        return cufftExecC2C(plan, (cufftComplex *)in, (cufftComplex *)out, sign);
    case CUFFT_R2C:
        return cufftExecR2C(plan, (cufftReal *)in, (cufftComplex *)out);
    case CUFFT_C2R:
        return cufftExecC2R(plan, (cufftComplex *)in, (cufftReal *)out);
    case CUFFT_Z2Z:
        return cufftExecZ2Z(plan, (cufftDoubleComplex *)in, (cufftDoubleComplex *)out, sign);
    case CUFFT_D2Z:
        return cufftExecD2Z(plan, (cufftDoubleReal *)in, (cufftDoubleComplex *)out);
    default:
        return cufftExecZ2D(plan, (cufftDoubleComplex *)in, (cufftDoubleReal *)out);
    }
}

template <class T> void tryTransform(const Shape &shape, cufftType type, int sign) {
    bool fromReal = type == CUFFT_R2C || type == CUFFT_D2Z,
         toReal = type == CUFFT_C2R || type == CUFFT_Z2D;
    Layout in(shape, fromReal, toReal), out(shape, toReal, fromReal);
    std::vector<T> host(COUNT, T(UNTOUCHED));
    for (int member = 0; member < shape.batch; member++)
        forEachIndex(shape, in.width, [&](const int *i) {
            double2 z =
                toReal ? spectrumAt(shape, member, i, true, -1) : signalAt(member, i, fromReal);
            host[in.at(member, i)] = T(z.x);
            if (!fromReal)
                host[in.at(member, i) + 1] = T(z.y);
        });
    Results<T> input(COUNT), output(COUNT);
    T *result = shape.inPlace ? input.device : output.device;
    MUST(cudaMemcpy(input.device, host.data(), COUNT * sizeof(T), cudaMemcpyHostToDevice));
    printf("  type %x:", type);
    cufftHandle plan = planFor(shape, type, in, out);
    printf(" run %d,", execute(plan, type, input.device, result, sign));
    host = download(result, COUNT);
    cufftDestroy(plan);

    int wrong = 0, size = shape.n[0] * shape.n[1] * shape.n[2], last = 0;
    double tolerance = size * (sizeof(T) == 4 ? 1e-5 : 1e-11);
    for (int member = 0; member < shape.batch; member++)
        forEachIndex(shape, out.width, [&](const int *i) {
            double2 z = toReal ? double2{size * signalAt(member, i, true).x, 0}
                               : spectrumAt(shape, member, i, fromReal, sign);
            last = out.at(member, i);
            wrong += !(hypot(host[last] - z.x, toReal ? 0 : host[last + 1] - z.y) <= tolerance);
        });
    printf(" %d wrong, first %.2f, last %.2f\n", wrong, host[0] + 1e-3,
           host[last + !toReal] + 1e-3);
}

void tryPlans() {
    Results<cufftComplex> data(64);
    cufftComplex *d = data.device;
    cufftHandle plan;
    size_t bytes;
    STATUS(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
    STATUS(cufftEstimate2d(8, 8, CUFFT_D2Z, &bytes));
    STATUS(cufftCreate(&plan));
    STATUS(cufftMakePlan1d(plan, 8, CUFFT_R2C, 1, &bytes));
    STATUS(cufftExecR2C(plan, (cufftReal *)d, d + 8));
    STATUS(cufftDestroy(plan));
    STATUS(cufftDestroy(plan));
    SHOW(cudaDeviceSynchronize());
}

void tryExtended() {
    float host[] = {1, 2, 4, 8, 0, 0};
    Results<float> data(6);
    MUST(cudaMemcpy(data.device, host, sizeof host, cudaMemcpyHostToDevice));
    cufftHandle there, back;
    long long n = 4;
    size_t bytes;
    cufftCreate(&there);
    cufftCreate(&back);
    printf("extended: %d", cufftXtMakePlanMany(there, 1, &n, nullptr, 1, 1, CUDA_R_32F, nullptr, 1,
                                               1, CUDA_C_32F, 1, &bytes, CUDA_C_32F));
    printf(" %d",
           cufftMakePlanMany64(back, 1, &n, nullptr, 1, 1, nullptr, 1, 1, CUFFT_C2R, 1, &bytes));
    printf(" %d", cufftXtExec(there, data.device, data.device, CUFFT_FORWARD));
    printf(" %d, ", cufftXtExec(back, data.device, data.device, CUFFT_INVERSE));
    data.print("there and back", 4, " %.2f");
    cufftDestroy(there);
    cufftDestroy(back);
}

int main() {
    const Shape shapes[] = {
        {1, {1, 1, 1}, 1, false, 0, 0},  {1, {1, 1, 64}, 3, false, 0, 0},
        {1, {1, 1, 30}, 3, true, 0, 0},  {1, {1, 1, 131}, 2, true, 0, 0},
        {2, {1, 6, 9}, 1, false, 0, 0},  {2, {1, 5, 8}, 2, true, 0, 0},
        {3, {3, 4, 6}, 1, true, 0, 0},   {3, {4, 3, 5}, 2, false, 2, 1},
        {1, {1, 1, 12}, 3, false, 0, 4}, {2, {1, 4, 6}, 2, false, 2, 2},
    };
    for (const Shape &shape : shapes) {
        printf("%d of %d x %d x %d%s, padding %d, stride %d\n", shape.batch, shape.n[0], shape.n[1],
               shape.n[2], shape.inPlace ? " in place" : "", shape.padding, shape.stride);
        tryTransform<float>(shape, CUFFT_C2C, CUFFT_FORWARD);
        tryTransform<float>(shape, CUFFT_R2C, CUFFT_FORWARD);
        tryTransform<float>(shape, CUFFT_C2R, CUFFT_INVERSE);
        tryTransform<double>(shape, CUFFT_Z2Z, CUFFT_INVERSE);
        tryTransform<double>(shape, CUFFT_D2Z, CUFFT_FORWARD);
        tryTransform<double>(shape, CUFFT_Z2D, CUFFT_INVERSE);
    }
    tryPlans();
    tryExtended();
}
