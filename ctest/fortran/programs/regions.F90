! Names a region, and leaves a barrier out of the profile.
program regions
#ifdef WITH_MODULE
  use shmem
#else
  double precision, external :: shmemx_wtime
#endif
  character(20) :: padded = 'my solver'
  double precision :: start

  call shmem_init()
  start = shmemx_wtime()
  call shmemx_region_begin(padded)
  call shmem_fence()
  call shmemx_region_end()
  call shmem_quiet()
  call shmem_pcontrol(0)
  call shmem_barrier_all()
  call shmem_pcontrol(1)
  if (start <= 0 .or. shmemx_wtime() < start) error stop 'wtime'
  call shmem_finalize()
end program
