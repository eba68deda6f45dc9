"""The arena, in a siege."""

from app.protocol import Told
from app.rules.sieges.record import Siege
from app.rules.viewer import Viewer
from app.toml_files import merged
from tests.support.arena import Arena, built_in

MODERATOR = Viewer("mod", "mod", moderator=True)
_MONSTERS = built_in().content.monsters
# Waves that are won in seconds.
QUICK = {
    "monsters": {name: {"hp": 1, "speed": 20, "retreat_below": 0} for name in _MONSTERS},
    "waves": {"first_deploy_ms": 500, "deploy_ms": 500},
    "sieges": {"crisis_waves": [], "rest_ms": 0},
    "elites": {"health": 1},
}
# Waves in which nobody is hurt but by a crisis.
STANDOFF = {
    "monsters": {
        name: {"hp": 100_000, "weapons": [], "skills": [], "retreat_below": 0, "speed": 0, "siege": None}
        for name in _MONSTERS
    },
    "classes": {"priest": {"skills": ["smite"]}},
    "waves": {"enrage_after_ms": 900_000, "limit_ms": 1_000_000},
    "sieges": {"potion_below": 0},
}


class Besieged(Arena):
    def __init__(self, like=QUICK, content=None, **options):
        super().__init__(sieges=True, content=merged(like, content or {}), **options)

    @property
    def record(self):
        return self.battle.town.sieges

    @property
    def news(self):
        """As the overlay knows it."""
        return self.world.town.siege

    def moderate(self, text):
        self.serve(lambda: self.rig.chat.hear(MODERATOR, text))

    def noted(self, kind):
        return [note for note in self.notes if note["type"] == kind]

    def headlines(self):
        return [event.text for event in self.seen(Told)]

    def skip_to(self, wave, lives=3, peril=0, relics=(), **more):
        self.record.current = Siege(peril, lives, peril, [True] * (wave - 1), list(relics), **more)
        self.record.unlocked = max(self.record.unlocked, peril)
        self.battle.reopen()

    def start_wave(self):
        self.run_until(lambda: self.battle.spawner, 60_000)

    def lose_wave(self):
        self.start_wave()
        self.set_hp("keep", 0)
        return self.finish_wave()

    def meet(self, *kinds):
        """Starts a wave with these crises and no other, and runs until the overlay shows them."""
        self.start_wave()
        plan = self.battle.spawner.state.waiting
        self.battle.crises.expect(kinds, plan, plan[0], 4000, 25_000)
        self.run_until(lambda: self.news.crises)
        return self.news.crises[0]

    def see_out(self):
        """Returns whether the crisis was answered."""
        self.run_until(lambda: not self.battle.crises.open, 60_000)
        self.run(100)
        return self.noted("crisis_end")[-1]["answered"]

    def health(self, who):
        return self.fighter(who).hp / self.fighter(who).max_hp
