! Model-written. As slips.c, for Fortran. With "fixed" it follows the advice. Another argument
! ends it with an error at the line that has that word in its comment.
module fields
  implicit none
  real(8) :: energy(4) = [1, 2, 3, 4], total(4)
  integer :: table(0:2, 4)
end module

program slips
  use fields
  implicit none
  include 'shmem.fh'
  integer :: shmem_my_pe, me, other, status, i
  integer, save :: sync(SHMEM_REDUCE_SYNC_SIZE) = SHMEM_SYNC_VALUE
  real(8), save :: work(SHMEM_REDUCE_MIN_WRKDATA_SIZE)
  integer(8) :: wide(4)
  integer :: narrow(4), row(4)
  common /counts/ wide, narrow
  real :: grid(4, 6), line(24)
  pointer (grid_address, grid)
  integer, allocatable :: copy(:)
  character(16) :: mode
  logical :: fixed

  call get_command_argument(1, mode)
  fixed = mode == 'fixed'
  call shmem_init()
  me = shmem_my_pe()
  other = 1 - me
  call shpalloc(grid_address, 24, status, 1)
  grid = 5
  narrow = 7
  table = reshape([(i, i = 1, 12)], [3, 4])
  allocate (copy(4))
  call shmem_barrier_all()

  if (mode == 'section') call shmem_integer_get(row, table(1, :), 4, other) ! section
  if (mode == 'allocatable') call shmem_integer_get(row, copy, 4, other) ! allocatable
  if (mode == 'unfinished') call shmem_integer_get_nbi(table(1, :), narrow, 4, other) ! unfinished
  if (mode == 'race') call shmem_real_put(grid(3, 2), line, 1, 0) ! race
  if (mode == 'bounds') call shmem_integer_put(table(0, 3), narrow, 1, 0) ! bounds
  if (mode == 'dirty') sync = 3
  if (mode == 'dirty') call shmem_real8_sum_to_all(total, energy, 4, 0, 0, 2, work, sync) ! dirty

  if (fixed) then
    call shmem_integer_iget(row, table(1, 1), 1, 3, 4, other)
    call shmem_real8_sum_to_all(total, energy, 4, 0, 0, 2, work, sync)
    call shmem_integer_get(copy, narrow, 4, other)
    call shmem_getmem(line, grid, 24 * 4, other)
    if (row(4) /= 11 .or. total(4) /= 8 .or. copy(4) /= 7 .or. line(24) /= 5) error stop
  else
    call shmem_real4_sum_to_all(total, energy, 4, 0, 0, 2, work, sync) ! <- `total(1)`, of type real
    call shmem_integer_get(copy, wide, 4, other) ! <- `wide(1)`, of type integer(kind=8)
    call shmem_integer_get(row, grid(2, 3), 1, other) ! <- `grid(2,3)`, of type real(kind=4)
    call shmem_getmem(line, grid, &
                      24, other) ! <- like a number of elements
  end if
  call shmem_finalize()
end program
