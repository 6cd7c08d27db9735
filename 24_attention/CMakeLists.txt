set(awkward --nx 1032 --ny 6 --repeat 1) # Two warps hold a row, and the second has one pack.
# One value, one pack, ragged rows, the longest row that registers hold, and the next after it.
set(shapes 1x5 8x5 31x5 260x5 1032x5 16384x2 16392x2)
if(PRIMER_USES STREQUAL "gpu")
  list(APPEND shapes 8x70001 1000003x5)
endif()
list(TRANSFORM shapes REPLACE "(.+)x(.+)" "--nx \\1 --ny \\2")
foreach(program softmax layer_norm)
  primer_program(${program} SANITIZE_ARGS ${awkward})
  primer_runs(${program} shapes EACH ${shapes} ARGS --repeat 1)
  primer_test(${program} beyond_memory ARGS --nx 2^21 --ny 2^21 EXIT 2 MATCH "memory")
endforeach()
