c     Fixed form, start_pes and no finalize: the routines that have no
c     type, on a common block, a saved variable and a module's.
      module shared
      integer :: in_module
      end module

      program old
      use shared
      implicit none
      include 'mpp/shmem.fh'
      integer my_pe, num_pes, shmem_n_pes
      logical shmem_pe_accessible, shmem_addr_accessible
      integer(8) shmem_ptr
      integer me, right, left, major, minor, own, remote, mapped, pad
      pointer (address, remote)
      integer before, psync(SHMEM_BARRIER_SYNC_SIZE), named, blank, kept
      common /block/ before, psync, named
      common blank
      complex pairs(3)
      common /odd/ pad, pairs
      save kept
      character(len=SHMEM_MAX_NAME_LEN) name
      character(len=8) short

      call start_pes(0)
      me = my_pe()
      if (num_pes() .ne. 3 .or. shmem_n_pes() .ne. 3) error stop 1
      right = mod(me + 1, 3)
      left = mod(me + 2, 3)

      call shmem_integer_put(named, me + 10, 1, right)
      call shmem_integer_put(blank, me + 20, 1, right)
      call shmem_integer_put(kept, me + 30, 1, right)
      call shmem_integer_put(in_module, me + 40, 1, right)
      call shmem_quiet
      call shmem_barrier(0, 0, 3, psync)
      if (any([named, blank, kept, in_module] .ne.
     &        [10, 20, 30, 40] + left)) error stop 2
      if (me .ne. 1) call shmem_barrier(0, 1, 2, psync)

c     These are aligned to 4 bytes, as a COMPLEX may be, but not to 8.
      call shmem_complex_put(pairs(2), (1., 2.), 1, right)
      call shmem_complex_iput(pairs, [(3, 4), (5, 6)], 2, 1, 2, right)
      call shmem_barrier_all
      if (any(abs(pairs - [(3, 4), (1, 2), (5, 6)]) .gt. 0)) error stop

      if (.not. shmem_pe_accessible(2)) error stop 3
      if (shmem_pe_accessible(3)) error stop 4
      if (.not. shmem_addr_accessible(kept, right)) error stop 5
      if (shmem_addr_accessible(own, right)) error stop 6
      address = shmem_ptr(named, me)
      mapped = remote
      if (mapped .ne. named) error stop 7

      call shmem_info_get_version(major, minor)
      if (major .ne. SHMEM_MAJOR_VERSION) error stop 8
      if (minor .ne. SHMEM_MINOR_VERSION) error stop 9
      name = repeat('x', len(name))
      call shmem_info_get_name(name)
      if (name .ne. SHMEM_VENDOR_STRING) error stop 10
      short = 'xxxxxxxx'
      call shmem_info_get_name(short(1:2))
      if (short .ne. 'Orxxxxxx') error stop 11

      call shmem_set_cache_inv
      call shmem_set_cache_line_inv(kept)
      call shmem_clear_cache_line_inv(kept)
      call shmem_clear_cache_inv
      call shmem_udcflush
      call shmem_udcflush_line(kept)
      if (me .eq. 0) print '(a)', 'done'
      end
