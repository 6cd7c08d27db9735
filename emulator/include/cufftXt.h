// The two calls of cuFFT's extended interface that one GPU uses, for float and double.
#ifndef CUEMU_CUFFT_XT_H
#define CUEMU_CUFFT_XT_H

#include "cufft.h"

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, cudaDataType inputType,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType outputType, long long batch, size_t *workSize,
                                cudaDataType executionType);
cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction);

#ifdef __cplusplus
}
#endif

#endif
