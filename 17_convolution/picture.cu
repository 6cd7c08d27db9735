// Convolution to look at: blurs a picture and finds its edges, and puts the three side by side.
// With no --input it draws a picture of its own. --output takes a new .png, .ppm or .pgm file.
// Build: nvcc 17_convolution/picture.cu -o picture
#include "../common/common.h"
#include "read_picture.h"
#include "write_picture.h"

enum { MOST_RADIUS = 15, MOST_SIDE = 2 * MOST_RADIUS + 1 };

typedef struct {
    int radius;
    float weights[MOST_SIDE][MOST_SIDE];
} Filter;

enum { BLUR, EDGES, FILTERS };
__constant__ Filter filters[FILTERS];

// Zeros outside would darken the rim and draw an edge around it. So the nearest pixel stands in.
__host__ __device__ inline int nearest(int i, int size) {
    return i < 0 ? 0 : i >= size ? size - 1 : i;
}

// An edge filter's sum can be negative, or above 255.
__host__ __device__ inline unsigned char toByte(float sum) {
    return (unsigned char)fminf(fabsf(sum) + 0.5f, 255);
}

static void filterOnHost(Picture in, const Filter *filter, unsigned char *out) {
    int r = filter->radius;
    for (int y = 0; y < in.ny; y++)
        for (int x = 0; x < in.nx; x++)
            for (int channel = 0; channel < in.channels; channel++) {
                double sum = 0;
                for (int j = -r; j <= r; j++)
                    for (int i = -r; i <= r; i++)
                        sum += (double)filter->weights[r + j][r + i] *
                               pixelOf(in, nearest(x + i, in.nx), nearest(y + j, in.ny))[channel];
                *out++ = toByte((float)sum);
            }
}

// A thread for each byte, so that a warp reads neighbouring bytes whatever the number of channels.
__global__ void filterPicture(Picture in, int which, unsigned char *out) {
    size_t at = (size_t)blockIdx.x * blockDim.x + threadIdx.x, pixel = at / in.channels;
    if (at >= bytesOf(in))
        return;
    int channel = at % in.channels, x = pixel % in.nx, y = pixel / in.nx, r = filters[which].radius;
    float sum = 0;
    for (int j = -r; j <= r; j++)
        for (int i = -r; i <= r; i++)
            sum += filters[which].weights[r + j][r + i] *
                   pixelOf(in, nearest(x + i, in.nx), nearest(y + j, in.ny))[channel];
    out[at] = toByte(sum);
}

// A bell curve whose weights add up to 1, so that the picture stays as bright as it was.
static Filter bellCurve(int r) {
    Filter filter = {r, {}};
    float curve[MOST_SIDE], total = 0;
    for (int i = -r; i <= r; i++)
        total += curve[r + i] = expf(-2.0f * i * i / (r * r));
    for (int j = 0; j <= 2 * r; j++)
        for (int i = 0; i <= 2 * r; i++)
            filter.weights[j][i] = curve[j] * curve[i] / (total * total);
    return filter;
}

// A sun in a blue sky, over a chessboard.
static Picture drawScene(int nx, int ny) {
    const unsigned char sky[] = {70, 130, 200}, sun[] = {255, 210, 60};
    const unsigned char board[2][3] = {{30, 70, 40}, {200, 230, 190}};
    Picture scene = newPicture(nx, ny, 3);
    for (int y = 0; y < ny; y++)
        for (int x = 0; x < nx; x++) {
            bool inSun = hypot(x - 0.65 * nx, y - 0.3 * ny) < 0.2 * ny;
            int square = (x * 8 / nx + y * 6 / ny) % 2;
            memcpy(pixelOf(scene, x, y), 3 * y >= 2 * ny ? board[square] : inSun ? sun : sky, 3);
        }
    return scene;
}

// Copies `panel` into the sheet, as its first, second or third part.
static void paste(Picture sheet, int part, Picture panel) {
    for (int y = 0; y < panel.ny; y++)
        memcpy(pixelOf(sheet, part * panel.nx, y), pixelOf(panel, 0, y),
               (size_t)panel.nx * panel.channels);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Blurs a .pgm or .ppm picture, and finds its edges.",
                               "--input --output --radius 3");
    if (opt.radius > MOST_RADIUS)
        exitWith(PRIMER_BAD_USAGE, "--radius %d is too large: it can be at most %d.", opt.radius,
                 MOST_RADIUS);
    if (opt.output)
        requireNewPictureFile(opt.output);
    Picture picture = opt.input ? readPicture(opt.input) : drawScene(160, 120);
    useDevice(opt.device);
    size_t bytes = bytesOf(picture);
    requireMemory(9 * bytes, 2 * bytes);
    printf("%d x %d pixels, %s\n", picture.nx, picture.ny,
           picture.channels == 1 ? "grey" : "in colour");

    // The edge weights add up to 0, so they give 0 wherever the picture is flat.
    Filter h_filters[FILTERS] = {bellCurve(opt.radius),
                                 {1, {{-1, -1, -1}, {-1, 8, -1}, {-1, -1, -1}}}};
    CHECK(cudaMemcpyToSymbol(filters, h_filters, sizeof h_filters));
    Picture d_picture = picture;
    unsigned char *d_out, *h_expected = (unsigned char *)hostMalloc(bytes);
    CHECK(cudaMalloc(&d_picture.bytes, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMemcpy(d_picture.bytes, picture.bytes, bytes, cudaMemcpyHostToDevice));

    Picture result = newPicture(picture.nx, picture.ny, picture.channels);
    Picture sheet = newPicture((1 + FILTERS) * picture.nx, picture.ny, picture.channels);
    paste(sheet, 0, picture);
    for (int which = 0; which < FILTERS; which++) {
        poisonDevice(d_out, bytes);
        filterPicture<<<requireGrid((bytes + 255) / 256), 256>>>(d_picture, which, d_out);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(result.bytes, d_out, bytes, cudaMemcpyDeviceToHost));
        filterOnHost(picture, &h_filters[which], h_expected);
        checkPicture(which == BLUR ? "blur" : "edges", h_expected, result);
        paste(sheet, 1 + which, result);
    }
    if (opt.output)
        writePicture(opt.output, sheet);
    else
        sketchPicture(sheet);

    CHECK(cudaFree(d_picture.bytes));
    CHECK(cudaFree(d_out));
    free(picture.bytes);
    free(result.bytes);
    free(sheet.bytes);
    free(h_expected);
    return reportVerified();
}
