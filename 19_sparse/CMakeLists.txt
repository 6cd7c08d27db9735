# Each run takes a regular matrix and a power-law one. tests/input_files tries the programs on files.
set(small --n 257 --repeat 1)
set(sizes "--n 1" "--n 2" "--n 31" "--n 33" "--n 257 --seed 2" "--n 2049 --seed 3"
          "--input '${CMAKE_CURRENT_SOURCE_DIR}/example.mtx'")
if(PRIMER_USES STREQUAL "gpu")
  list(APPEND sizes "--n 100003")
endif()
foreach(program spmv_formats spmv_balanced bfs)
  primer_program(${program} SANITIZE_ARGS ${small})
  primer_runs(${program} sizes EACH ${sizes} ARGS --repeat 1)
  primer_test(${program} beyond_int ONLY emulator ARGS --n 2^27 EXIT 2 MATCH "int indices")
endforeach()

primer_test(spmv_formats model ONLY emulator
            MATCH " 25138 atomics.* 17.6 sectors.* 4.1 sectors.*Power law.*ELL is left out")
primer_fault(spmv_formats coo_first_entry_lost FROM "if (e < entries)" TO "if (e > 0 && e < entries)"
             ARGS ${small} MATCH "wrong result: COO")
primer_fault(spmv_formats csr_ignores_column FROM "sum += a.value[e] * x[a.column[e]]"
             TO "sum += a.value[e] * x[row]" ARGS ${small} MATCH "wrong result: CSR")
primer_fault(spmv_formats ell_padding_counts FROM "a.value[start + j] : 0" TO "a.value[start + j] : 1"
             ARGS ${small} MATCH "wrong result: ELL, a thread a row")
primer_fault(spmv_formats ell_odd_row_lost FROM "y[row] = first;" TO "y[row] = second;"
             ARGS ${small} MATCH "wrong result: ELL, a thread two rows")

primer_test(spmv_balanced model ONLY emulator MATCH "Regular.* 7000 requests.* 2740 requests")
primer_fault(spmv_balanced lanes_left_out FROM "distance = WARP / 2" TO "distance = WARP / 4"
             ARGS ${small} MATCH "wrong result: CSR, a warp a row")
primer_fault(spmv_balanced shared_row_overwritten FROM "atomicAdd(&y[row], sum)"
             TO "atomicExch(&y[row], sum)" ARGS ${small} MATCH "wrong result: CSR, equal shares")

primer_test(bfs model ONLY emulator MATCH " 26137 atomics.* 26137 atomics.* 25[0-9][0-9][0-9] atomics")
primer_fault(bfs flag_not_set FROM "s.next[graph.column[e]] = 1" TO "s.next[graph.column[e]] = 0"
             ARGS ${small} MATCH "wrong result: a thread for every vertex")
primer_fault(bfs wrong_vertex_listed FROM "(s.found, 1)] = graph.column[e]" TO "(s.found, 1)] = v"
             ARGS ${small} MATCH "wrong result: frontier, a thread a vertex")
primer_fault(bfs last_edge_lost FROM "bool won = e < end" TO "bool won = e + 1 < end"
             ARGS ${small} MATCH "wrong result: frontier, a warp a vertex")

# What a GPU makes of a race is not defined, so only the emulator's report is tested.
primer_executable(found_twice faulty/found_twice.cu FAULTY)
primer_test(found_twice reported ONLY emulator EXIT 1 MATCH "found_twice.cu:[89]: error: [^\n]*race")
