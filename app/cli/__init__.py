"""Arguments and printing, and nothing else."""
