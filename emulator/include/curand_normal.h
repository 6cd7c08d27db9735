// Programs include this beside curand_kernel.h, which has all of it.
#include "curand_kernel.h"
