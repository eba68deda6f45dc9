"""The tick's inner loops, one unit at a time, compiled by numba.

Start at `unit` and `state`, which every kernel is given.
- Shared questions: `survey`, `grid`, `bodies`.
- Targets: `targeting`, `scanning`, `considerations`, `aiming`.
- Acting: `attacks`, `casting`, `tactics`, `work`, `sites`.
- Moving: `movement`, `paths`, `footwork`, `ranks`, `crowd`.
- In and out: `answers`, `requests`, `outbox`, `snapshot`.
"""
