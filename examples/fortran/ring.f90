! Each PE sends an array to the next one, with a signal. Then all PEs add up what they got.
program ring
  use, intrinsic :: iso_c_binding
  use shmem
  implicit none
  integer, parameter :: n = 1000
  integer(8), save :: arrived = 0
  real(8), save :: mine, total
  real(8), pointer :: inbox(:)
  real(8) :: outbox(n)
  integer :: me, npes

  call shmem_init()
  me = shmem_my_pe()
  npes = shmem_n_pes()
  call c_f_pointer(shmem_malloc(c_sizeof(outbox)), inbox, [n])

  outbox = me + 1
  call shmem_put_signal(inbox, outbox, n, arrived, 1_8, SHMEM_SIGNAL_OP_SET, mod(me + 1, npes))
  call shmem_wait_until(arrived, SHMEM_CMP_EQ, 1_8)

  mine = sum(inbox)
  if (shmem_sum_reduce(SHMEM_TEAM_WORLD, total, mine, 1) /= 0) error stop 'the sum failed'
  if (me == 0) print '(a, i0, a, f0.1)', 'sum over ', npes, ' PEs: ', total

  call shmem_free(c_loc(inbox))
  call shmem_finalize()
end program
