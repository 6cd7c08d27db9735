// Programs include this beside cublas_v2.h, which has all of it.
#include "cublas_v2.h"
