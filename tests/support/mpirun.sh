#!/usr/bin/env bash
# mpirun.sh LAUNCHER PROCESSES COMMAND...: runs the command on this machine, however few its cores, and as any user.
# Open MPI needs these settings for that, and other libraries ignore them.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none                 # up to version 4
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none # from version 5
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader # shared memory only, with no search for a network
export ASAN_OPTIONS=detect_leaks=0              # MPI libraries do not free all that they allocate.
exec "$1" -n "$2" "${@:3}"
