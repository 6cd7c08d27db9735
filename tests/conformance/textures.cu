// Texture objects over arrays, pitched and linear memory, and a surface. Coordinates are multiples
// of a quarter of a texel and texels are small whole numbers, so every blend is exact.
#include "conformance.h"

__global__ void sweep(cudaTextureObject_t texture, float scale) {
    for (int quarters = -9; quarters < 27; quarters += 3)
        printf(" %g", tex1D<float>(texture, (float)quarters / 4 * scale));
    printf("\n");
}

__global__ void fetchOthers(cudaTextureObject_t linear, cudaTextureObject_t pitched,
                            cudaTextureObject_t scaled, cudaTextureObject_t cube) {
    for (int i = -1; i < 4; i++)
        printf("linear[%d] = %d\n", i, tex1Dfetch<int>(linear, i));
    uchar4 colour = tex2D<uchar4>(pitched, 1.5f, 9.0f);
    printf("pitched: %d %d %d %d\n", colour.x, colour.y, colour.z, colour.w);
    float4 shade;
    tex2D(&shade, scaled, 0.5f, 0.5f);
    printf("normalized: %.3f %.3f\n", shade.x, shade.w);
    printf("cube: %g %g %g\n", tex3D<float>(cube, 1, 1, 1), tex3D<float>(cube, 0.75f, 1.5f, 1),
           tex3D<float>(cube, -3, 0.5f, 7));
}

static cudaTextureObject_t textureOf(cudaResourceDesc resource, cudaTextureDesc description) {
    cudaTextureObject_t texture = 0;
    MUST(cudaCreateTextureObject(&texture, &resource, &description, NULL));
    return texture;
}

static cudaResourceDesc arrayOf(float *texels, cudaExtent extent, cudaExtent copied) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMemcpy3DParms copy = {};
    MUST(cudaMalloc3DArray(&copy.dstArray, &format, extent));
    copy.srcPtr =
        make_cudaPitchedPtr(texels, copied.width * sizeof(float), copied.width, copied.height);
    copy.extent = copied;
    copy.kind = cudaMemcpyHostToDevice;
    MUST(cudaMemcpy3D(&copy));
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = copy.dstArray;
    return resource;
}

static void modes() {
    float texels[] = {16, 32, 64, 128};
    const char *names[] = {"wrap", "clamp", "mirror", "border"};
    cudaResourceDesc row = arrayOf(texels, make_cudaExtent(4, 0, 0), make_cudaExtent(4, 1, 1));
    for (int variant = 0; variant < 16; variant++) {
        cudaTextureDesc description = {};
        description.addressMode[0] = (cudaTextureAddressMode)(variant % 4);
        description.normalizedCoords = variant / 4 % 2;
        description.filterMode = variant / 8 ? cudaFilterModeLinear : cudaFilterModePoint;
        printf("%s, %s, %s:", variant / 8 ? "linear" : "point",
               description.normalizedCoords ? "normalized" : "in texels", names[variant % 4]);
        cudaTextureObject_t texture = textureOf(row, description);
        sweep<<<1, 1>>>(texture, description.normalizedCoords ? 0.25f : 1);
        finishKernels();
        MUST(cudaDestroyTextureObject(texture));
    }
    float back[2];
    MUST(cudaMemcpy2DFromArray(back, 8, row.res.array.array, 8, 0, 8, 1, cudaMemcpyDeviceToHost));
    printf("read back: %g %g\n", back[0], back[1]);
    MUST(cudaFreeArray(row.res.array.array));
}

static void otherResources() {
    int numbers[4] = {5, -6, 7, 8};
    cudaResourceDesc linear = {}, pitched = {};
    linear.resType = cudaResourceTypeLinear;
    auto &run = linear.res.linear;
    MUST(cudaMalloc(&run.devPtr, sizeof numbers));
    MUST(cudaMemcpy(run.devPtr, numbers, sizeof numbers, cudaMemcpyHostToDevice));
    run.desc = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindSigned);
    run.sizeInBytes = 3 * sizeof(int);

    pitched.resType = cudaResourceTypePitch2D;
    auto &rows = pitched.res.pitch2D;
    rows.desc = cudaCreateChannelDesc<uchar4>();
    rows.width = rows.height = 2;
    MUST(cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, 8, 2));
    MUST(cudaMemcpy2D(rows.devPtr, rows.pitchInBytes, "3bcfefghijklmnop", 8, 8, 2,
                      cudaMemcpyHostToDevice));

    float corners[] = {0, 8, 16, 24, 32, 40, 48, 56};
    cudaResourceDesc cube = arrayOf(corners, make_cudaExtent(2, 2, 2), make_cudaExtent(2, 2, 2));
    cudaTextureDesc plain = {}, filtered = {}, scaled = {};
    filtered.filterMode = cudaFilterModeLinear;
    scaled.readMode = cudaReadModeNormalizedFloat;
    fetchOthers<<<1, 1>>>(textureOf(linear, plain), textureOf(pitched, plain),
                          textureOf(pitched, scaled), textureOf(cube, filtered));
    finishKernels();
    MUST(cudaFreeArray(cube.res.array.array));
    MUST(cudaFree(rows.devPtr));
    MUST(cudaFree(run.devPtr));
}

__global__ void useSurface(cudaSurfaceObject_t surface) {
    float corner;
    surf2Dread(&corner, surface, 8, 1);
    surf2Dwrite(corner + 1, surface, 4, 0);
    surf2Dwrite(-1.0f, surface, 12, 0, cudaBoundaryModeZero);
    printf("surface: %g, outside %g %g\n", corner,
           surf2Dread<float>(surface, -4, 7, cudaBoundaryModeClamp),
           surf2Dread<float>(surface, 0, 2, cudaBoundaryModeZero));
}

static void surfaces() {
    float texels[] = {1, 2, 3, 4, 5, 6};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaArray_t &array = resource.res.array.array;
    MUST(cudaMallocArray(&array, &format, 3, 2, cudaArraySurfaceLoadStore));
    MUST(cudaMemcpy2DToArray(array, 0, 0, texels, 12, 12, 2, cudaMemcpyHostToDevice));
    cudaSurfaceObject_t surface;
    MUST(cudaCreateSurfaceObject(&surface, &resource));
    useSurface<<<1, 1>>>(surface);
    finishKernels();
    MUST(cudaMemcpy2DFromArray(texels, 12, array, 0, 0, 12, 2, cudaMemcpyDeviceToHost));
    printf("written: %g %g %g %g\n", texels[0], texels[1], texels[2], texels[3]);
    MUST(cudaDestroySurfaceObject(surface));
    MUST(cudaFreeArray(array));

    MUST(cudaMallocArray(&array, &format, 3, 2));
    printf("without the flag: %s\n",
           cudaGetErrorName(cudaCreateSurfaceObject(&surface, &resource)));
    MUST(cudaFreeArray(array));
}

int main() {
    modes();
    otherResources();
    surfaces();
}
