set(awkward --nx 264 --ny 13 --repeat 1) # The second warp has one slice, and the last block 5 rows.
primer_program(matvec SANITIZE_ARGS ${awkward})
# Rows that are not whole slices, the widest that a block holds, and the next after it.
set(shapes 1x1 8x1 31x33 260x9 264x13 6400x3 6408x1)
if(PRIMER_USES STREQUAL "gpu")
  list(APPEND shapes 8x1000003 1000008x5)
endif()
list(TRANSFORM shapes REPLACE "(.+)x(.+)" "--nx \\1 --ny \\2")
primer_runs(matvec shapes EACH ${shapes} ARGS --repeat 1)
primer_test(matvec beyond_memory ARGS --nx 2^21 --ny 2^21 EXIT 2 MATCH "memory")
primer_test(matvec model ONLY emulator MATCH "few rows +model: 1 launch, 320 requests of 19.3 sectors")
# The tolerance must notice one term left out of 3072.
primer_fault(matvec one_term_lost IN product.h FROM "float old ="
             TO "x[0] *= threadIdx.x != 0; float old =" ARGS --nx 3072 --ny 8 --repeat 1
             MATCH "wrong result: a block for a few rows")

set(small --heads 1 --nz 1 --repeat 1)
set(early "")
if(PRIMER_USES STREQUAL "emulator")
  set(early FLAGS -arch=sm_90) # The emulated device is then one that has early starts.
endif()
primer_program(gpt2 ${early} SANITIZE_ARGS ${small} --n 3 --m 13)
primer_runs(gpt2 shapes EACH "--n 1 --m 1 --heads 1" "--n 1 --m 1031 --heads 1" ARGS --nz 1 --repeat 1)
primer_test(gpt2 early ONLY emulator ARGS ${small} --n 1 --m 1 MATCH "early starts +model: 8 launches")
primer_test(gpt2 many_heads ARGS --heads 26 EXIT 2 MATCH "--heads must be at most 25")
primer_test(gpt2 beyond_memory ARGS --n 2^20 --m 2^24 EXIT 2 MATCH "memory")

# More keys than attention takes in one round, and a norm that spans two warps and leaves lanes
# over. The emulator would take a minute to count all that.
set(large "--n 259 --m 13 --heads 1 --nz 1" "--n 2 --m 13 --heads 5 --nz 2")
if(PRIMER_USES STREQUAL "gpu")
  primer_runs(gpt2 large EACH ${large} "--n 1024 --nz 2" "--n 3 --m 13 --heads 25 --nz 1"
              ARGS --repeat 1)
else()
  primer_executable(gpt2_fast gpt2.cu SEVERAL_RUNS FLAGS --fast)
  primer_runs(gpt2_fast large EACH ${large})
  primer_test(gpt2 not_early RUN gpt2_fast ARGS ${small} --n 1 MATCH "Early starts are left out")
endif()

# Neither of these small slips may hide in the tolerance.
primer_fault(gpt2 exact_gelu IN product.h
             FROM "__fdividef(x, 1 + __expf(-2 * u))" TO "0 * u + x / 2 * (1 + erff(x * 0.70710678f))"
             ARGS ${small} --n 1 --m 13 MATCH "wrong result: no cache, position 0, logits")
primer_fault(gpt2 newest_key_unseen IN attend.h FROM "own + k <= position ?"
             TO "own + k == 0 || own + k < position ?" ARGS ${small} --n 2 --m 13
             MATCH "wrong result: no cache, position 1, logits")

# Three tests, so that each can pass on a machine where the next must skip.
primer_python_test(generate.usage tests/test_generate.py ARGS Usage)
primer_python_test(generate.refusals tests/test_generate.py ARGS Refusals)
primer_python_test(generate.like_transformers tests/test_generate.py ARGS OwnModels Published
                   ENV OMP_NUM_THREADS=1)
