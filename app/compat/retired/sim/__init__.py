"""The parts of the simulation that worked on whole arrays, and that kernels have replaced."""
