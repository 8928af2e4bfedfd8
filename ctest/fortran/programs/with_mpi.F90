! OpenSHMEM starts first and MPI ends first, which only Oriel's own MPI_Init and MPI_Finalize allow.
program with_mpi
  use MPI_MODULE
  implicit none
  integer, external :: shmem_my_pe
  integer :: total, error
  logical :: ended

  call shmem_init()
  call mpi_init(error)
  call mpi_comm_rank(MPI_COMM_WORLD, total, error)
  if (total /= shmem_my_pe()) error stop 'the rank is not the PE'
  total = total + 1
  call mpi_allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  call mpi_finalize(error)
  call mpi_finalized(ended, error)
  if (total /= 3 .or. .not. ended) error stop 'MPI'
  call shmem_barrier_all()
  if (shmem_my_pe() == 0) print '(a)', 'done'
  call shmem_finalize()
end program
