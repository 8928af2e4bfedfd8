# The benchmarks against Oriel. scripts/bench builds its own copies, and those of the others.
foreach(program cluster collectives gups heap hello messages prediction_cost progress rma scatter stencil sync)
    add_executable(bench_${program} ${program}.c)
    target_link_libraries(bench_${program} PRIVATE Oriel::shmem)
    set_target_properties(bench_${program} PROPERTIES OUTPUT_NAME ${program})
endforeach()
