"""Random command streams, checked against the queue's rules as the design words them."""

from itertools import pairwise
from random import Random

import pytest

from app.rules.commands import Source
from overlay.sim import queue

GCD_MS = 1500
STOCK = dict.fromkeys(("potion", "tonic", "ward", "bomb"), 20)


class Model:
    """The queue as plain sentences, for a hero who always has a target."""

    def __init__(self, cooldowns):
        self.cooldowns = cooldowns
        self.entries = {}  # action: [rank, turn]
        self.ready_at = dict.fromkeys(cooldowns, 0)
        self.gcd_ends = self.turn = 0
        self.casts = []

    def order(self):
        return sorted(self.entries, key=lambda a: (-self.entries[a][0], a not in STOCK, self.entries[a][1]))

    def offer(self, action, rank):
        self.turn += 1
        entry = self.entries.setdefault(action, [rank, self.turn])
        entry[0] = max(entry[0], rank)
        for lowest in self.order()[4:]:
            del self.entries[lowest]

    def tick(self, now_ms, ai_skills):
        ready = [action for action in self.order() if self.ready_at[action] <= now_ms]
        delays = any(self.ready_at[action] < now_ms + GCD_MS for action in self.entries)
        if not ready and not delays:
            ready = [s for s in ai_skills if self.ready_at[s] <= now_ms and s not in self.entries]
        if ready and self.gcd_ends <= now_ms:
            self.entries.pop(ready[0], None)
            self.ready_at[ready[0]], self.gcd_ends = now_ms + self.cooldowns[ready[0]], now_ms + GCD_MS
            self.casts.append((now_ms, ready[0]))


@pytest.mark.parametrize("seed", range(6))
def test_the_queue_does_what_a_plain_model_of_its_rules_does(arena, seed):
    dice, content = Random(seed), arena.catalog.content
    skills = content.classes["mage"].skills
    manual = dice.sample(range(1, 5), seed % 4)
    arena.join("ada", "mage", at=(40, 16), manual=manual, xp=1000, holdings=dict(STOCK))
    arena.spawn(at=(45, 16))
    wishes = {name: ("skill", slot) for slot, name in enumerate(skills, 1)}
    wishes |= {name: ("use", content.items[name].slot) for name in ("tonic", "ward", "bomb")}
    model = Model({name: {**content.skills, **content.items}[name].cooldown_ms for name in wishes})

    while arena.now_ms < 45_000:
        if dice.random() < 0.01 * (seed + 1):
            action, rank = dice.choice(list(wishes)), dice.choice([Source.CHAT, Source.WEB])
            verb, slot = wishes[action]
            arena.click("ada", type=verb, slot=slot) if rank is Source.WEB else arena.chat(
                "ada", f"!{verb} {slot}"
            )
            model.offer(action, rank)
        model.tick(arena.now_ms, [name for slot, name in enumerate(skills, 1) if slot not in manual])
        arena.run(50)
        assert len(queue.in_order(arena.world, arena.slot("ada"))) == len(model.entries) <= queue.SIZE

    assert arena.casts_by("ada") == model.casts
    assert len(model.casts) > 8
    assert all(later - earlier >= GCD_MS for (earlier, _), (later, _) in pairwise(model.casts))
