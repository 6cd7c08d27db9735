primer_program(split_work SANITIZE_ARGS --n 10007)
primer_vector_tests(split_work)
primer_fault(split_work no_offset FROM "h_in + first" TO "h_in" ARGS --n 1000)

primer_program(halo_exchange SANITIZE_ARGS --nx 33 --ny 20)
primer_runs(halo_exchange sizes EACH "--nx 1 --ny 1" "--nx 257 --ny 4" "--nx 1 --ny 100")
primer_fault(halo_exchange row_not_sent FROM "sendRow(s, s->rows, s + 1, 0, 1 - now, nx)"
             TO "(void)0" ARGS --nx 33 --ny 20)

primer_program(all_reduce_ring SANITIZE_ARGS --n 10007)
primer_vector_tests(all_reduce_ring)
primer_fault(all_reduce_ring one_step_short FROM "step < 2 * (ranks - 1)"
             TO "step < 2 * ranks - 3" ARGS --n 1000)

primer_program(all_reduce_nccl LIBS nccl SANITIZE_TOOLS)
primer_fault(all_reduce_nccl last_left_out FROM "n, ncclInt" TO "n - 1, ncclInt" ARGS --n 1000)

primer_program(managed_sharing MANAGED MAY_SKIP "takes advice" SANITIZE_ARGS --n 10007)
primer_test(managed_sharing forbidden ENV PRIMER_NO_MANAGED=1 EXIT 77 MATCH "PRIMER_NO_MANAGED")
primer_fault(managed_sharing overwrites FROM "sums[i] += table" TO "sums[i] = table" ARGS --n 1000)

if(NOT CMAKE_CROSSCOMPILING)
  enable_language(C)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(MPI_C_FOUND AND MPIEXEC_EXECUTABLE)
  list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_flags)
  if(PRIMER_USES STREQUAL "emulator")
    # FLAGS come before the source, where only -l still counts.
    list(TRANSFORM MPI_C_LIBRARIES REPLACE "^(.*)/([^/]*)$" "-L\\1;-l:\\2" OUTPUT_VARIABLE mpi_links)
    primer_program(mpi_ranks FLAGS ${mpi_flags} ${mpi_links} SANITIZE_TOOLS)
    primer_fault(mpi_ranks one_short FROM "(d_counts, first, count)"
                 TO "(d_counts, first, count - 1)" ARGS --n 1000)
  else()
    primer_program(mpi_ranks FLAGS ${mpi_flags} SANITIZE_TOOLS)
    target_link_libraries(mpi_ranks PRIVATE ${MPI_C_LIBRARIES})
  endif()
  # Open MPI must be told that root, and more ranks than cores, are meant: CI has both.
  foreach(ranks 2 4)
    primer_test(mpi_ranks ranks_${ranks} UNDER "${MPIEXEC_EXECUTABLE}" -n ${ranks}
                ENV CUEMU_DEVICES=${ranks} OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
                    OMPI_MCA_rmaps_base_oversubscribe=1
                    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
                ARGS --n 10007 MATCH "Rank 1 of ${ranks}")
  endforeach()
else()
  primer_program(mpi_ranks MISSING "MPI. Install it: sudo apt install libopenmpi-dev openmpi-bin")
endif()

if(PRIMER_USES STREQUAL "emulator")
  foreach(program split_work halo_exchange all_reduce_ring all_reduce_nccl managed_sharing)
    foreach(devices 2 4)
      primer_test(${program} devices_${devices} ENV CUEMU_DEVICES=${devices} NOT_MATCH "warning:")
    endforeach()
  endforeach()
  primer_test(managed_sharing pages ENV CUEMU_DEVICES=2
              MATCH "no advice +80 pages.*read-mostly +10 pages.*on the host +0 pages")
endif()
