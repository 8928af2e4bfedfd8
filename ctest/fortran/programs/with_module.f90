! The module's routines that have no types, and mistakes. The first argument picks one.
! A comment with a mistake's name marks each line that its report must name.
program with_module
  use, intrinsic :: iso_c_binding
  use shmem
  implicit none
  type particle
    real :: x, y
  end type
  integer, save :: word, row(8), grid(4, 3), cube(2, 2, 2), psync(SHMEM_SYNC_SIZE) = SHMEM_SYNC_VALUE
  real, save :: xs(4)
  integer :: local(8), plane(4, 3), me, left, right, i
  type(particle) :: particles(4)
  character(20) :: scenario

  call get_command_argument(1, scenario)
  call expect(shmem_init_thread(SHMEM_THREAD_SINGLE, i) == 0, 'init_thread')
  me = shmem_my_pe()
  left = modulo(me - 1, shmem_n_pes())
  right = modulo(me + 1, shmem_n_pes())
  select case (scenario)
  case ('right')
    call queries()
    call heap()
    call teams()
    call contexts()
    call locks()
    call arrays()
  case ('bad_pe')
    call shmem_p(word, 1, 9) ! bad_pe
  case ('bad_count')
    call shmem_put(row, local, -1, right) ! bad_count
  case ('bad_stride')
    call shmem_ibput(SHMEM_CTX_DEFAULT, row, local, 1, 1, 2, 2, right) ! bad_stride
  case ('remote_gaps')
    call shmem_put(row(1:8:2), local, 4, right) ! remote_gaps
  case ('put_gaps')
    call shmem_put_nbi(row, local(1:8:2), 4, right) ! put_gaps
  case ('get_gaps')
    call shmem_get_nbi(plane(1:2, :), grid, 6, right) ! get_gaps
  case ('backwards')
    call shmem_getmem_nbi(local(8:1:-1), row, 32, right) ! backwards
  case ('component')
    call shmem_get_nbi(particles%y, xs, 4, right) ! component
  case ('race')
    call shmem_put(word, me, 1, 0) ! race
  case ('exit')
    call shmem_global_exit(7)
  end select
  call shmem_barrier_all()
  if (me == 0) print '(a)', 'done'
  call shmem_finalize()

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print '(a)', what
    error stop
  end subroutine

  subroutine queries()
    integer :: major, minor, level, initialized
    character(SHMEM_MAX_NAME_LEN) :: name
    call shmem_info_get_version(major, minor)
    call shmem_info_get_name(name)
    call shmem_query_thread(level)
    call shmem_query_initialized(initialized)
    call expect(major == 1 .and. minor == SHMEM_MINOR_VERSION .and. name == SHMEM_VENDOR_STRING, 'info')
    call expect(level == i .and. initialized /= 0, 'query')
    call expect(shmem_pe_accessible(right) .and. .not. shmem_pe_accessible(99), 'pe_accessible')
    call expect(shmem_addr_accessible(grid, right) .and. .not. shmem_addr_accessible(major, right), 'addr')
  end subroutine

  subroutine heap()
    real(8), pointer :: a(:), own(:)
    type(c_ptr) :: block
    block = shmem_calloc(4, c_sizeof(0d0))
    call c_f_pointer(block, a, [4])
    call expect(all(a == 0), 'calloc')
    call shmem_sync_all()
    call shmem_put(a(2:3), [1d0, 2d0], 2, right)
    call shmem_barrier_all()
    block = shmem_realloc(block, 800)
    call c_f_pointer(block, a, [100])
    call c_f_pointer(shmem_ptr(a, me), own, [4])
    call expect(all(own == [0, 1, 2, 0]), 'realloc')
    call expect(c_associated(shmem_team_ptr(SHMEM_TEAM_WORLD, a, me), block), 'team_ptr')
    call shmem_free(block)
    block = shmem_align(4096, 8)
    call expect(mod(transfer(block, 0_c_intptr_t), 4096_c_intptr_t) == 0, 'align')
    call shmem_free(block)
    call expect(c_associated(shmem_malloc_with_hints(8, SHMEM_MALLOC_SIGNAL_REMOTE)), 'hints')
    call expect(c_associated(shmem_malloc(8_c_size_t)), 'malloc')
  end subroutine

  subroutine teams()
    type(shmem_team_t) :: even, x, y
    type(shmem_team_config_t) :: config
    call expect(0 == shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 2, 2, shmem_team_config_t(3), &
                                              SHMEM_TEAM_NUM_CONTEXTS, even), 'split_strided')
    call expect((even == SHMEM_TEAM_INVALID) .eqv. me == 1, 'membership')
    if (even /= SHMEM_TEAM_INVALID) then
      call expect(shmem_team_my_pe(even) == me / 2, 'team_my_pe')
      call expect(shmem_team_translate_pe(even, 1, SHMEM_TEAM_WORLD) == 2, 'translate_pe')
      call expect(shmem_team_get_config(even, SHMEM_TEAM_NUM_CONTEXTS, config) == 0, 'get_config')
      call expect(config%num_contexts == 3, 'num_contexts')
      call expect(shmem_team_sync(even) == 0, 'team_sync')
      call shmem_sync(0, 1, 2, psync)
      call shmem_barrier(0, 1, 2, psync)
      call shmem_team_destroy(even)
    end if
    call expect(0 == shmem_team_split_2d(SHMEM_TEAM_WORLD, 2, xaxis_mask=0, xaxis_team=x, &
                                         yaxis_mask=0, yaxis_team=y), 'split_2d')
    call expect(shmem_team_n_pes(x) == 2 - me / 2, 'x axis')
    call expect(shmem_team_n_pes(y) == 2 - mod(me, 2), 'y axis')
    call expect(shmem_team_my_pe(SHMEM_TEAM_SHARED) >= 0, 'shared')
  end subroutine

  subroutine contexts()
    type(shmem_ctx_t) :: ctx
    type(shmem_team_t) :: team
    integer(8), save :: flag = 0
    call expect(shmem_team_create_ctx(SHMEM_TEAM_WORLD, SHMEM_CTX_PRIVATE, ctx) == 0, 'create_ctx')
    call expect(ctx /= SHMEM_CTX_INVALID .and. .not. ctx == SHMEM_CTX_DEFAULT, 'handle')
    call expect(shmem_ctx_get_team(ctx, team) == 0, 'get_team')
    call expect(team == SHMEM_TEAM_WORLD, 'team')
    call shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, shmem_ctx_session_config_t(4), &
                                 SHMEM_CTX_SESSION_TOTAL_OPS)
    call shmem_ctx_signal_set(ctx, flag, 1_8, right)
    call shmem_ctx_fence(ctx)
    call shmem_ctx_signal_add(ctx, flag, 2_8, right)
    call shmem_ctx_session_stop(ctx)
    call shmem_ctx_pe_quiet(ctx, [right], 1)
    call shmem_signal_add(flag, 4_8, right)
    call shmem_pe_quiet([right], 1)
    call shmem_barrier_all()
    call expect(shmem_signal_fetch(flag) == 7, 'signals')
    call shmem_sync_all()
    call shmem_signal_set(ctx, flag, 9_8, right)
    call shmem_ctx_destroy(ctx)
    call expect(shmem_signal_wait_until(flag, SHMEM_CMP_GT, 7_8) == 9, 'signal_set')
  end subroutine

  subroutine locks()
    integer, save :: narrow = 0
    integer(8), save :: wide = 0
    call shmem_set_lock(narrow)
    call expect(shmem_test_lock(wide) == 0, 'test_lock')
    call shmem_p(word, shmem_g(word, 0) + 1, 0)
    call shmem_fence()
    call shmem_clear_lock(wide)
    call shmem_clear_lock(narrow)
    call shmem_barrier_all()
    call expect(shmem_g(word, 0) == 3, 'locks')
  end subroutine

  subroutine arrays()
    integer :: block(2, 2, 2)
    type(particle), save :: one
    plane = reshape([(100 * me + i, i=1, 12)], [4, 3])
    block = me
    call shmem_put_nbi(grid, plane, 12, right)
    call shmem_put(cube, block, 8, right)
    call shmem_put(row(2:4), plane(2, :), 3, right)
    call shmem_putmem(one, particle(me, 2), 8, right)
    call shmem_barrier_all()
    call expect(all(grid == plane + 100 * (left - me)) .and. all(cube == left), 'whole arrays')
    call expect(all(row(2:4) == 100 * left + [2, 6, 10]), 'blocking put of a section')
    call expect(nint(one%x) == left, 'derived type')
    plane = 0
    local = 0
    call shmem_get_nbi(plane(:, 2:3), grid, 8, right)
    call shmem_get_nbi(plane(2:2, 1), grid(:, 3), 1, right)
    call shmem_get_nbi(local(1:0:2), row, 0, right)
    call shmem_get(local(1:5:2), row(2), 3, right)
    call shmem_quiet()
    call expect(all([plane(:, 2:3), plane(2, 1)] == [(100 * me + i, i=1, 9)]), 'contiguous sections')
    call expect(all(local(1:5:2) == 100 * me + [2, 6, 10]), 'blocking get into a section')
  end subroutine
end program
