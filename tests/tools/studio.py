"""The real game with simulated viewers, on a fake clock, and what a window would show of it."""

import contextlib
import os
from dataclasses import replace

from app.config import OverlaySettings, Settings
from app.rules.profile import xp_for
from app.rules.readiness import TICK_MS
from app.rules.sieges.record import Siege
from app.runtime.headless.rig import Rig
from app.runtime.headless.simulated_viewers import SimulatedViewers, asked_of_chat
from app.runtime.wiring import catalog_for, with_room_for
from app.store.queries import players
from overlay.art.atlas import bake
from overlay.frame import Scene
from overlay.sim.snapshot import Snapshotter
from overlay.view.composer import Composer
from overlay.view.drawing.projection import Projection
from overlay.view.input.commander import Commander

FRAME_MS = 2 * TICK_MS


class Studio:
    def __init__(self, rig, viewers, seed):
        self.rig = rig
        self._crowd = SimulatedViewers(viewers, seed, rig.settings.chat.prefix, show_off=True)
        self._camera = Snapshotter(rig.world)
        rig.world.cues = []

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, viewers, wave=1, seed=1, region="", **settings):
        settings = with_room_for(Settings.model_validate(settings), viewers)
        async with Rig.open(catalog_for(settings), settings, seed=seed) as rig:
            town = rig.host.battle.town
            town.wave, town.sieges.current = wave, Siege(0, 3, 0, [True] * (wave - 1), region=region)
            yield cls(rig, viewers, seed)

    @property
    def phase(self):
        return self.rig.world.phase.name

    @property
    def wave(self):
        """The one being fought, else the next."""
        return self.rig.world.phase.wave

    async def scene(self):
        """FRAME_MS later."""
        for _ in range(FRAME_MS // TICK_MS):
            for viewer, text in self._crowd.lines(self.rig.now_ms, asked_of_chat(self.rig.host.battle)):
                self.rig.chat.hear(viewer, text)
            await self.rig.tick()
        cues, self.rig.world.cues = self.rig.world.cues, []
        return Scene(self._camera.frame(), 1, cues, "")

    async def promote(self, affix=""):
        """Once all have joined, they take the specs in turn, with the defaults last. The monument stands."""
        battle, content = self.rig.host.battle, self.rig.catalog.content
        specs = sorted(content.specs, key=lambda name: content.specs[name].default)
        for place, user_id in enumerate(list(battle.roster.heroes)):
            spec = specs[place % len(specs)]

            def edit(profile, name=spec):
                profile.xp, profile.hero_class = xp_for(content.levels, 12), content.specs[name].of
                profile.progress.specs[profile.hero_class] = name

            profile, _ = await self.rig.database.run(players.change, user_id, edit)
            battle.roster.update(profile, in_wave=False)
        battle.town.sieges.current.elite, battle.town.chronicle.room_share = affix, 1
        battle.chronicler.rooms.hear_of_donations(0, [hero.viewer for hero in battle.roster.heroes.values()])

    async def skip_to(self, phase, wave=0):
        while self.phase != phase or self.wave < wave:
            await self.scene()


class _Watcher(Commander):
    """A commander is told where each unit was drawn."""

    stage = None

    def see(self, stage, clock_s):
        super().see(stage, clock_s)
        self.stage = stage


class Monitor:
    """One layout's view of the scenes that it is shown. It needs a renderer only to photograph them."""

    def __init__(self, layout, size, renderer=None, **settings):
        settings = Settings.model_validate({"overlay": settings})
        self._choices, self._size, self._renderer = settings.overlay.picture, size, renderer
        self._projection = Projection.fit(layout, *size, self._choices)
        self.commander = _Watcher(settings.overlay.keys, lambda _: None)
        self._composer = Composer(settings.chat, self.commander)

    @property
    def stage(self):
        return self.commander.stage

    def show(self, scene):
        frame = replace(scene.frame, status=replace(scene.frame.status, picture=self._choices))
        clock_s = frame.time_ms / 1000
        self.picture = self._composer.compose(replace(scene, frame=frame), self._projection, clock_s)
        if self._renderer:
            self._renderer.upload(self.picture)

    def photograph(self):
        return self._renderer.photograph(self.picture, self._size)


def open_renderer(size=(320, 180)):
    os.environ["ARCADE_SOUND_BACKENDS"] = "silent"
    from overlay.view.display.screen import open_screen

    screen, _ = open_screen(OverlaySettings(width=size[0], height=size[1]))
    return screen, renderer_on(screen)


def renderer_on(screen):
    """Each monitor needs its own, since a renderer holds the text of one composer."""
    from overlay.view.display.renderer import Renderer

    return Renderer(screen.ctx, None, bake())
