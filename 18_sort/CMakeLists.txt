set(small --n 10007 --repeat 1)

primer_program(merge SANITIZE_ARGS ${small})
# around a tile, and 64 tiles, whose end takes rankTiles a second block
primer_vector_tests(merge SIZES 2 3 1791 1792 1793 114688 ARGS --repeat 1)
primer_test(merge model ONLY emulator
            MATCH " 7[0-9][0-9][0-9] requests.* of 2[0-9]\\.[0-9] sectors.* 7[0-9][0-9] requests")
primer_fault(merge ties_go_to_b FROM "<= b.items[k - i - 1]" TO "< b.items[k - i - 1]"
             ARGS ${small})
primer_fault(merge tile_ends_early FROM "i < length; i += BLOCK" TO "i + 1 < length; i += BLOCK"
             ARGS ${small} MATCH "wrong result: tiles")

# These two make many launches at any size, so they have fewer sizes.
primer_program(sort_by_bit SANITIZE_ARGS --n 1025 --repeat 1)
primer_runs(sort_by_bit sizes EACH "--n 1" "--n 33" "--n 1025" ARGS --repeat 1)
primer_test(sort_by_bit too_large ONLY emulator ARGS --n 2^32 EXIT 2 MATCH "Use sort_tuned")
primer_fault(sort_by_bit top_bits_left_out FROM "bit < 32" TO "bit < 30" ARGS --n 33 --repeat 1)

primer_program(sort_by_byte SANITIZE_ARGS ${small})
primer_runs(sort_by_byte sizes EACH "--n 1" "--n 33" "--n 8191" "--n 8193" ARGS --repeat 1)
primer_test(sort_by_byte too_large ONLY emulator ARGS --n 2^32 EXIT 2 MATCH "Use sort_tuned")
primer_fault(sort_by_byte tiles_overlap FROM "blockIdx.x > 0" TO "blockIdx.x > 1" ARGS ${small})

primer_program(sort_tuned SANITIZE_ARGS ${small})
primer_vector_tests(sort_tuned SIZES 8192 16385 ARGS --repeat 1)
primer_fault(sort_tuned lanes_reversed IN tile_places.h FROM "lastPeer) + peersBefore"
             TO "lastPeer) + __popc(peers >> lane >> 1)" ARGS --n 8192 --repeat 1)
primer_fault(sort_tuned values_stay FROM "sorted[places[k]] = values[k]"
             TO "sorted[indexOfKey(k)] = values[k]" ARGS ${small} MATCH "wrong result: values")
primer_huge_test(sort_tuned SOURCE huge/sort.cu SMALL --n 10007 ARGS --n 2^32+12345)
