// Its contents are in cuemu/thrust/, which comes before any file that uses Thrust.
#include <thrust/execution_policy.h>
