"""Correct programs, with arguments that make them short, which every tool must leave correct."""

# Of the conformance suite. Its "leniency" is left out, since it does what the standard forbids.
TOPICS = "queries heap transfers ordering atomics locks waits contexts teams collectives"
EXAMPLES = {
    "apps/hybrid_mpi": "",
    "apps/integer_sort": "--keys 12 --rounds 1",
    "apps/primes": "100000",
    "apps/task_counter": "--tasks 30 --steps 100 --rounds 1",
    "apps/mandelbrot": "--width 48 --height 32 --iterations 60 --job 250 --rounds 1",
    "benchmarks/stencil": "--sizes 1k --ms 1",
}
