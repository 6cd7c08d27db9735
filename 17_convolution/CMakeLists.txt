set(small --nx 36 --ny 25 --repeat 1)

# Every radius, on pictures smaller than the filter and on both sides of a tile.
set(shapes "--nx 1 --ny 1" "--nx 2 --ny 67" "--nx 67 --ny 2" "--nx 4 --ny 5 --radius 4"
           "--nx 33 --ny 17 --radius 1" "--nx 31 --ny 25 --radius 2" "--nx 33 --ny 23 --radius 4"
           "--nx 132 --ny 25 --radius 1" "--nx 124 --ny 7 --radius 2" "--nx 132 --ny 13")
if(PRIMER_USES STREQUAL "gpu") # The last has more rows of tiles than blockIdx.y could count.
  list(APPEND shapes "--nx 1021 --ny 1031" "--nx 4 --ny 1600001 --radius 1")
endif()

primer_program(conv_ladder SANITIZE_ARGS ${small})
primer_runs(conv_ladder shapes EACH ${shapes} "--nx 35 --ny 19 --radius 7" ARGS --repeat 1)
primer_test(conv_ladder model ONLY emulator
            MATCH " 18672 requests.* 9264 requests.* 672 requests[^\n]* 0 bank")
primer_test(conv_ladder radius_too_large ONLY emulator ARGS --radius 8 EXIT 2 MATCH "at most 7")
primer_fault(conv_ladder filter_transposed FROM "sum += weights[j * side + i]"
             TO "sum += weights[i * side + j]" ARGS ${small} MATCH "wrong result: naive")
primer_fault(conv_ladder constant_weight_missing FROM "constantWeights, h_weights, count *"
             TO "constantWeights, h_weights, (count - 1) *" ARGS ${small}
             MATCH "wrong result: constant weights")
primer_fault(conv_ladder halo_off_by_one FROM "left + i - radius" TO "left + i - radius + (i == 0)"
             ARGS ${small} MATCH "wrong result: halo tile")

primer_program(conv_tuned SANITIZE_ARGS ${small})
# In the last four, the halo of the middle block ends at the picture's edge, or just beyond it.
primer_runs(conv_tuned shapes ARGS --repeat 1
            EACH ${shapes} "--nx 260 --ny 51" "--nx 256 --ny 49 --radius 1"
                 "--nx 68 --ny 51 --radius 4" "--nx 67 --ny 52 --radius 4")
primer_fault(conv_tuned rim_unguarded FROM "left + tileX + MOST_RADIUS > nx" TO "left + tileX > nx"
             ARGS --nx 65 --ny 60 --repeat 1 MATCH "wrong result: register column")
primer_test(conv_tuned model ONLY emulator MATCH " 2712 requests.* 318 requests")
primer_test(conv_tuned radius_too_large ONLY emulator ARGS --radius 5 EXIT 2 MATCH "at most 4")
primer_fault(conv_tuned last_line_lost FROM "line < ROWS + 2 * radius;"
             TO "line < ROWS + 2 * radius - 1;" ARGS ${small} MATCH "wrong result: register column")
primer_fault(conv_tuned pixel_repeated FROM "to[3] = four.w" TO "to[3] = four.z" ARGS ${small}
             MATCH "wrong result: register patch")
primer_huge_test(conv_tuned SOURCE huge/convolution.cu SMALL --nx 36 --ny 9 --nz 9
                 ARGS --nx 2048 --ny 2048 --nz 1025) # and conv_ladder, and stencil_3d

set(box --nx 33 --ny 9 --nz 9 --repeat 1)
primer_program(stencil_3d SANITIZE_ARGS ${box})
primer_runs(stencil_3d shapes ARGS --repeat 1
            EACH "--nx 1 --ny 1 --nz 1" "--nx 67 --ny 1 --nz 2" "--nx 1 --ny 67 --nz 7"
                 "--nx 2 --ny 1 --nz 67" "--nx 33 --ny 9 --nz 17")
primer_test(stencil_3d model ONLY emulator MATCH " 8064 requests.* 6272 requests")
primer_fault(stencil_3d neighbour_twice FROM "x, y, z + 1)" TO "x, y, z - 1)" ARGS ${box}
             MATCH "wrong result: a thread for each point")
primer_fault(stencil_3d column_shifted FROM "z + k - 1)" TO "z + k)" ARGS ${box}
             MATCH "wrong result: a thread for each column")

foreach(program conv_ladder conv_tuned stencil_3d)
  primer_test(${program} beyond_memory ONLY emulator ARGS --nx 2^18 --ny 2^20 EXIT 2 MATCH "memory")
endforeach()

primer_program(picture) # tests/input_files tries it on files.
primer_test(picture radius_too_large ONLY emulator ARGS --radius 16 EXIT 2 MATCH "at most 15")
primer_fault(picture one_channel FROM "int channel = at % in.channels," TO "int channel = 0,")
