primer_program(warp_map)
primer_test(warp_map partial_warp MATCH "Threads: 72. Warps: 3. Idle lanes: 24.")
primer_runs(warp_map blocks EACH "--block 1" "--block 31" "--block 33" "--block 7x9"
            "--block 1x1024" "--block 32x32")
primer_fault(warp_map y_fastest FROM "threadIdx.y * blockDim.x + threadIdx.x"
             TO "threadIdx.x * blockDim.y + threadIdx.y" ARGS --block 8x8)

primer_program(divergence SANITIZE_ARGS --n 1000 --repeat 1)
primer_vector_tests(divergence ARGS --repeat 1)
primer_test(divergence model ONLY emulator ARGS --n 1024 NOT_MATCH "of (64|32) [^\n]*divergent"
            MATCH "of 16 [^\n]* 32 divergent.*of 1 [^\n]* 32 divergent")
primer_fault(divergence one_path FROM "out[i] = pathB(" TO "out[i] = pathA(" ARGS --n 300)

primer_program(shuffle_vote)
primer_runs(shuffle_vote seeds EACH "--seed 2" "--seed 3" "--seed 4")
primer_fault(shuffle_vote wrong_way FROM "__shfl_down_sync(" TO "__shfl_up_sync(")

primer_program(lockstep)
primer_fault(lockstep short_sum FROM "distance < WARP;" TO "distance < WARP / 2;")

# What a GPU makes of a race is not defined, so only the tools' reports are tested.
primer_executable(no_syncwarp faulty/no_syncwarp.cu FAULTY)
primer_test(no_syncwarp reported ONLY emulator EXIT 1 MATCH "no_syncwarp.cu:14: error: [^\n]*race")
if(PRIMER_SANITIZE)
  primer_test(no_syncwarp racecheck LABELS sanitizer EXIT 1 MATCH "Race reported"
              UNDER "${PRIMER_SANITIZER}" --tool racecheck --error-exitcode 1)
endif()

primer_program(sm_placement GPU_ONLY "it asks the hardware which SM ran each block"
               SANITIZE_ARGS --n 300)
primer_test(sm_placement one_block ONLY gpu ARGS --n 1 MATCH "1 SMs ran 1 to 1 blocks")
primer_test(sm_placement beyond_memory ONLY gpu ARGS --n 2^42 EXIT 2 MATCH "memory|too large")
primer_fault(sm_placement warp_slot FROM "%%smid" TO "%%warpid")

primer_program(occupancy SANITIZE_ARGS --n 1000 --repeat 1)
primer_vector_tests(occupancy SIZES 70001 ARGS --repeat 1) # That size takes several passes.
primer_fault(occupancy stores_first_value FROM "= values[k];" TO "= values[0];" ARGS --n 70001)

# Its refused launch is the lesson, so memcheck is told not to count errors that the API returns.
primer_program(register_limit GPU_ONLY "only a GPU has registers to run out of"
               MAY_SKIP "an optimised build"
               SANITIZE_TOOLS racecheck initcheck synccheck)
primer_sanitizer_test(register_limit memcheck TOOL_FLAGS --report-api-errors no)
primer_fault(register_limit half_a_grid FROM "THREADS / 128, 128" TO "THREADS / 256, 128")
