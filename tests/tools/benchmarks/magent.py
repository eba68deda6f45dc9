"""The yardstick for the simulation: a step of MAgent2's C++ battle engine, on one thread."""

import os
import statistics
import time

import numpy as np

MISSING = "This section needs MAgent2: python -m pip install -r tests/tools/benchmarks/requirements.txt"


class Magent:
    """`battle_v4` with random actions. Its Python wrapper, which is far slower, is left out."""

    def __init__(self, map_size):
        os.environ["OMP_NUM_THREADS"] = "1"
        os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
        try:
            from magent2.environments import battle_v4
        except ImportError:
            raise SystemExit(MISSING) from None
        self._battle = battle_v4.parallel_env(map_size=map_size, seed=1)
        self._dice = np.random.default_rng(1)
        self._agents = len(self._battle.possible_agents)
        self._steps_ms = []

    def run(self, steps):
        engine, teams = self._battle.env, self._battle.handles
        # From the start each time, so that deaths never thin it out.
        engine.reset()
        self._battle.generate_map()
        for _ in range(steps):
            actions = [
                self._dice.integers(
                    engine.get_action_space(team)[0], size=engine.get_num(team), dtype=np.int32
                )
                for team in teams
            ]
            began = time.thread_time()
            for team, chosen in zip(teams, actions, strict=True):
                engine.get_observation(team)
                engine.set_action(team, chosen)
            engine.step()
            self._steps_ms.append((time.thread_time() - began) * 1000)
            engine.clear_dead()

    @property
    def step_ms(self):
        return statistics.median(self._steps_ms)

    def __str__(self):
        return f"MAgent2, {self._agents:,} agents: {self.step_ms:.2f} ms"
