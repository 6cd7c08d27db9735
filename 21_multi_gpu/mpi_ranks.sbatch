#!/bin/bash
# Two machines with four GPUs each, and a process for each GPU. Submit it from the folder that holds
# the program: sbatch mpi_ranks.sbatch. Your cluster may also need --account and --partition.
# Options before the script's name override those below, and options after it go to the program:
#   sbatch --nodes=1 --ntasks-per-node=2 --gpus-per-node=2 mpi_ranks.sbatch --n 1M
#SBATCH --job-name=mpi_ranks
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=00:05:00
set -euo pipefail

# Load the same CUDA and MPI modules here as when you built it. Open MPI's mpirun then learns the
# machines and the number of ranks from Slurm.
mpirun ./mpi_ranks --n 256M "$@"
