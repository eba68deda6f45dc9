"""Positions, paths, targets and when to ask, over numpy arrays.

Start at `step`, which is one tick. A module with a namesake in `kernels` has its inner loops there.
- State: `world`, `units`, `tables`, `terrain`, `arrays`, `save`.
- From the master: `inbox`, `answers`, `requests`, `spawning`, `crises`.
- Orders: `orders`, `viewer_commands`, `commander`, `tactics`, `queue`, `reactions`, `chores`.
- Systems: `targeting`, `attacks`, `casting`, `movement`, `formations`, `places`, `squads`, `work`, `sites`.
- Out: `outbox`, `events`, `snapshot`, `spectacles`.
"""
