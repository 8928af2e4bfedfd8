subroutine store(word)
  include 'shmem.fh'
  integer(8) :: word
  call shmem_put64(word, word, 1, 0) ! in store
end subroutine

program sites
  include 'shmem.fh'
  integer(8), save :: word = 0
  call shmem_init()
  call store(word) ! the caller
  call shmem_finalize()
end program
