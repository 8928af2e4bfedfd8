! Heat flows along a rod whose ends are held at 0 and 1 degrees. Each PE has a piece of the rod, and
! puts its edges into its neighbours' halos until no cell changes any more.
program heat
  implicit none
  include 'shmem.fh'
  integer, parameter :: cells = 48
  integer, external :: shmem_my_pe, shmem_n_pes

  ! Symmetric: saved variables, and what shpalloc gives.
  integer, save :: psync(SHMEM_REDUCE_SYNC_SIZE) = SHMEM_SYNC_VALUE
  real(8), save :: pwrk(SHMEM_REDUCE_MIN_WRKDATA_SIZE), mine, overall
  real(8) :: rod(0:*)
  pointer (rod_address, rod)

  real(8), allocatable :: next(:)
  integer :: me, npes, n, status

  call shmem_init()
  me = shmem_my_pe()
  npes = shmem_n_pes()
  if (mod(cells, npes) /= 0) error stop 'the number of PEs must divide 48'
  n = cells / npes

  call shpalloc(rod_address, 2 * (n + 2), status, 1)  ! in words of 4 bytes
  allocate (next(n))
  rod(0:n + 1) = 0
  if (me == npes - 1) rod(n + 1) = 1

  overall = 1
  do while (overall > 1d-8)
    next = (rod(0:n - 1) + rod(2:n + 1)) / 2
    mine = maxval(abs(next - rod(1:n)))
    rod(1:n) = next
    ! The reduction ends only when every PE has read its halos.
    call shmem_real8_max_to_all(overall, mine, 1, 0, 0, npes, pwrk, psync)
    if (me > 0) call shmem_double_put(rod(n + 1), rod(1), 1, me - 1)
    if (me < npes - 1) call shmem_double_put(rod(0), rod(n), 1, me + 1)
    call shmem_barrier_all()
  end do

  mine = sum(rod(1:n)) / cells
  call shmem_real8_sum_to_all(overall, mine, 1, 0, 0, npes, pwrk, psync)
  if (me == 0) print '(a, f5.3)', 'mean temperature: ', overall

  deallocate (next)
  call shpdeallc(rod_address, status, 1)
  call shmem_finalize()
end program
