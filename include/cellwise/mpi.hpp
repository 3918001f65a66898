// Ensembles, soup searches, boards and models, shared among the processes of an MPI communicator. It needs MPI 3.
//
// Every call here is collective: each process of the communicator makes it, on the thread that may use MPI. If it
// throws on one process, it throws on all.
#pragma once

#include <cellwise/mpi/advance.hpp>
#include <cellwise/mpi/census.hpp>
#include <cellwise/mpi/checkpoint.hpp>
#include <cellwise/mpi/gather.hpp>
#include <cellwise/mpi/on_each.hpp>
#include <cellwise/mpi/share.hpp>
#include <cellwise/mpi/simulate.hpp>
#include <cellwise/mpi/solve.hpp>
