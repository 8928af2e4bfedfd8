! Prints how many seconds Fortran's clock has seen pass in a sleep and a barrier.
program clocks
  use shmem
  implicit none
  integer(8) :: before, after, rate

  call shmem_init()
  call system_clock(before, rate)
  call sleep(6000)
  call shmem_barrier_all()
  call system_clock(after)
  print '(i0)', (after - before) / rate
  call shmem_finalize()
end program
