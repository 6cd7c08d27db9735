// Its operators are with the types.
#include "../util_type.cuh"
