! Threads count under OpenMP's locks. With an argument they leave the locks out.
program threads
  use omp_lib
  implicit none
  integer, save :: plain, nested
  integer(omp_lock_kind) :: lock
  integer(omp_nest_lock_kind) :: nest
  logical :: locks
  integer :: i

  locks = command_argument_count() == 0
  call shmem_init()
  call omp_init_lock(lock)
  call omp_init_nest_lock(nest)
  !$omp parallel do num_threads(2)
  do i = 1, 20
    if (locks .and. i <= 10) call omp_set_lock(lock)
    if (locks .and. i > 10) then
      do while (.not. omp_test_lock(lock))
      end do
    end if
    plain = plain + 1
    if (locks) call omp_unset_lock(lock)
    call omp_set_nest_lock(nest)
    nested = nested + 1
    call omp_unset_nest_lock(nest)
  end do
  if (locks .and. plain + nested /= 40) error stop
  call shmem_finalize()
end program
