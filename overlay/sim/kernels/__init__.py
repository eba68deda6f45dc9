"""The tick's inner loops, one unit at a time, compiled by numba."""
