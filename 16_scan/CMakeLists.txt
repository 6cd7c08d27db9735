set(small --n 30011 --repeat 1) # At least three tiles of every program.

primer_program(scan_tiles SANITIZE_ARGS --n 1000 --repeat 1)
primer_vector_tests(scan_tiles SIZES 256 ARGS --repeat 1)
primer_test(scan_tiles model ONLY emulator ARGS --n 256
            MATCH " 0 bank.* 121 shared[^\n]* 16 barriers.* 201 bank.* 85 shared.* 16 shared[^\n]* 2 barriers")
primer_fault(scan_tiles down_starts_late FROM "distance = TILE / 4" TO "distance = TILE / 8"
             ARGS --n 1000 --repeat 1)

# A planted fault may change a sum, but never loses a note: other tiles would wait for it.
primer_program(scan_ladder SANITIZE_ARGS ${small})
primer_vector_tests(scan_ladder SIZES 4095 4096 4097 ARGS --repeat 1)
primer_test(scan_ladder model ONLY emulator MATCH "3 launches, 31[0-9][0-9] .*1 launch, 20[0-9][0-9] ")
primer_fault(scan_ladder first_carry_lost FROM "blockIdx.x > 0" TO "blockIdx.x > 1" ARGS ${small})
primer_fault(scan_ladder stops_short IN look_back.h FROM "back <= tile" TO "back < tile"
             ARGS ${small} MATCH "wrong result: one pass")

primer_program(scan_tuned SANITIZE_ARGS ${small})
primer_vector_tests(scan_tuned SIZES 2 3 4 8191 8192 8193 ARGS --repeat 1)
primer_fault(scan_tuned warp_counted_twice IN warp_look_back.h FROM "+ (upToMine - mine)"
             TO "+ upToMine" ARGS ${small})
primer_huge_test(scan_tuned SOURCE huge/scan.cu SMALL --n 30011 ARGS --n 2^32+12345)
primer_executable(scan_look_back tests/look_back.cu)
primer_test(scan_tuned look_back RUN scan_look_back MATCH "Verified")

primer_program(compact SANITIZE_ARGS ${small})
# The last size reaches a tile that keeps nothing, and one that keeps everything.
primer_vector_tests(compact SIZES 10239 10240 10241 61441 ARGS --repeat 1)
primer_fault(compact order_reversed FROM "votes & earlierLanes" TO "votes >> lane >> 1"
             ARGS ${small} MATCH "wrong result: votes")
primer_fault(compact last_tile_uncounted FROM "*kept = before + total" TO "*kept = before"
             ARGS --n 1000 --repeat 1 MATCH "wrong result: the number kept")
