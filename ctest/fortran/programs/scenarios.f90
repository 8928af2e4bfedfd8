! Runs the scenario that its argument names. Tests find the lines that reports name by their tags.
module shared
  integer :: flags(2)
end module

program scenarios
  use shared
  implicit none
  include 'shmem.fh'
  integer, external :: shmem_my_pe, shmem_n_pes, shmem_test_lock, shmem_int4_fetch
  integer, save :: psync(SHMEM_SYNC_SIZE) = SHMEM_SYNC_VALUE
  integer, save :: words(4) = 0, totals(4), work(SHMEM_REDUCE_MIN_WRKDATA_SIZE), lock = 0
  real(16), save :: wide(2)
  integer :: a(*), b(*)
  pointer (a_address, a), (b_address, b)
  integer :: me, status, unshared(4)
  character(len=32) :: scenario

  call get_command_argument(1, scenario)
  call shmem_init()
  me = shmem_my_pe()
  select case (scenario)
  case ('heap')
    call heap()
  case ('locks')
    call locks()
  case ('lock_wraps')
    call lock_wraps()
  case ('global_exit', 'error_in_print')
    open (10, file='pe' // achar(iachar('0') + me))
    write (10, '(a)') 'kept'
    call shmem_barrier_all()
    if (me == 1 .and. scenario == 'global_exit') call shmem_global_exit(7)
    if (me == 1) print *, shmem_int4_fetch(lock, 9)
    call shmem_barrier_all()
  case ('bad_pe')
    call shmem_integer_put(words, totals, 1, 9) ! bad_pe
  case ('bad_count')
    call shmem_integer_get(totals, words, -1, 0) ! bad_count
  case ('bad_dest')
    call shmem_int4_sum_to_all(unshared, words, 4, 0, 0, 2, work, psync) ! bad_dest
  case ('bad_root')
    call shmem_broadcast4(totals, words, 4, 9, 0, 0, 2, psync) ! bad_root
  case ('mismatch')
    if (me == 0) call shmem_alltoalls32(totals, words, 1, 1, 1, 0, 0, 2, psync) ! mismatch
    if (me == 1) call shmem_broadcast32(totals, words, 4, 0, 0, 0, 2, psync) ! mismatch
  case ('bad_set')
    call shmem_real16_sum_to_all(wide(1), wide(2), 1, 0, 0, 9, wide, psync) ! bad_set
  case ('bad_length')
    call shpalloc(a_address, 0, status, 1) ! bad_length
  case ('no_room')
    call shpalloc(a_address, huge(0), status, 1) ! no_room
  case ('freed_twice')
    call shpalloc(a_address, 4, status, 1)
    call shpdeallc(a_address, status, 1)
    call shpdeallc(a_address, status, 1) ! freed_twice
  case ('not_held')
    call shmem_clear_lock(lock) ! not_held
  case ('overrun')
    call shpalloc(a_address, 3, status, 1) ! overrun
    if (me == 0) call shmem_integer_put(a, words, 4, 1) ! overrun
  case ('race')
    if (me == 0) call shmem_integer_put(flags, totals, 1, 1) ! race
    if (me == 1) flags(1) = 5 ! race
    call shmem_barrier_all()
  case ('deadlock')
    if (me == 0) call shmem_int4_wait(words(1), 0) ! deadlock
    call shmem_barrier_all() ! deadlock
  case default
    error stop 'no such scenario'
  end select
  call shmem_finalize()
  if (me == 0) print '(a)', 'done'

contains

  subroutine heap()
    integer(8) :: first
    call shpalloc(a_address, 100, status, 0)
    if (status /= 0) error stop 'shpalloc'
    call shpalloc(b_address, 100, status, 0)
    b(1:100) = -1
    call shmem_integer_put(a(100), me + 1, 1, mod(me + 1, shmem_n_pes()))
    first = a_address
    call shpclmove(a_address, 100000, status, 0)
    if (status /= 1 .or. a_address == first) error stop 'a block with a neighbour must move'
    a(101:100000) = 0
    if (mod(a(100), shmem_n_pes()) /= me .or. a(100) == 0) error stop 'the move lost data'
    if (any(b(1:100) /= -1)) error stop 'blocks overlap'

    first = a_address
    call shpclmove(a_address, 50, status, 0)
    if (status /= merge(0, 1, a_address == first)) error stop 'shrinking'
    first = a_address
    call shpclmove(a_address, 0, status, 0)
    if (status /= -1) error stop 'shpclmove to 0'
    call shpclmove(a_address, huge(0), status, 0)
    if (status /= -2 .or. a_address /= first) error stop 'shpclmove past the heap'
    call shpalloc(a_address, -1, status, 0)
    if (status /= -1) error stop 'shpalloc of -1'
    call shpalloc(a_address, huge(0), status, 0)
    if (status /= -2) error stop 'shpalloc past the heap'

    call expect_refusal(loc(words), -3)
    call expect_refusal(loc(b(100)), -5)
    call shpdeallc(b_address, status, 0)
    if (status /= 0) error stop 'shpdeallc'
    call expect_refusal(b_address, -4)
    call shpdeallc(a_address, status, 1)
  end subroutine

  subroutine expect_refusal(address, expected)
    integer(8) :: address
    integer :: expected
    call shpclmove(address, 1, status, 0)
    if (status /= expected) error stop 'the status of shpclmove'
    call shpdeallc(address, status, 0)
    if (status /= expected) error stop 'the status of shpdeallc'
  end subroutine

  ! Two locks side by side, so one is not aligned as a long, and between words that must survive.
  subroutine locks()
    integer, save :: row(4) = [-1, 0, 0, -1]
    integer :: round, which, seen
    do round = 1, 40
      which = 2 + mod(round, 2)
      if (shmem_test_lock(row(which)) /= 0) call shmem_set_lock(row(which))
      call shmem_integer_get(seen, words(which), 1, 0)
      call shmem_integer_put(words(which), seen + 1, 1, 0)
      call shmem_clear_lock(row(which))
    end do
    call shmem_barrier_all()
    if (me == 0 .and. any(words(2:3) /= 20 * shmem_n_pes())) error stop 'an update was lost'
    if (row(1) /= -1 .or. row(4) /= -1) error stop 'a lock wrote outside its INTEGER'

    if (me == 0) call shmem_set_lock(row(2))
    call shmem_barrier_all()
    if (me == 1) then
      if (shmem_test_lock(row(2)) /= 1) error stop 'took a lock that is held'
      if (shmem_test_lock(row(3)) /= 0) error stop 'its neighbour is free'
      call shmem_clear_lock(row(3))
    end if
    call shmem_barrier_all()
    if (me == 0) call shmem_clear_lock(row(2))
  end subroutine

  subroutine lock_wraps()
    integer :: round
    do round = 1, 70000
      call shmem_set_lock(lock)
      if (shmem_test_lock(lock) /= 1) error stop 'took a lock that is held'
      call shmem_clear_lock(lock)
      if (shmem_test_lock(lock) /= 0) error stop 'a free lock seems held'
      call shmem_clear_lock(lock)
    end do
  end subroutine
end program
