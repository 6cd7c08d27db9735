// Both segmented sorts are in one file.
#include "device_segmented_sort.cuh"
