"""The columns of an `ActionTable` that served to sieve many actions at once."""

import numpy as np

from overlay.sim.kernels.state import ALLIES, ALLY, AROUND, ENEMY, SELF

around = property(lambda table: table.aim == AROUND)
tends = property(lambda table: (table.aim == ALLY) | table.only_heals)
heals_self = property(lambda table: (table.aim == SELF) & table.only_heals)
boosts = property(lambda table: np.isin(table.aim, (SELF, ALLIES)) & ~table.only_heals)
enemy_range = property(lambda table: np.where(table.aim == ENEMY, table.range, np.inf))
ally_range = property(lambda table: np.where(table.aim == ALLY, table.range, np.inf))
can_aim_at = property(lambda table: table.hits | (table.aim != ENEMY)[:, None])
near = property(lambda table: np.where(table.around, table.radius, table.enemy_range))
