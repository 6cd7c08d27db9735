#!/bin/bash
# Two machines with four GPUs each, and a process for each GPU. Submit it from the folder that holds
# the program: sbatch mpi_ranks.sbatch. Your cluster may also need --account and --partition.
#SBATCH --job-name=mpi_ranks
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=00:05:00
set -euo pipefail

# Load the same CUDA and MPI modules here as when you built it. Open MPI's mpirun then learns the
# machines and the number of ranks from Slurm.
mpirun ./mpi_ranks --n 256M
