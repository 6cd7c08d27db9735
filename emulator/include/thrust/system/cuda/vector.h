// Its contents are in cuemu/thrust/, which comes before any file that uses Thrust.
#include <thrust/detail/vector_base.h>
