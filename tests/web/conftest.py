import pytest
import pytest_asyncio

from app.content.loader import load_catalog
from tests.support.programs import require
from tests.support.quick_content import write_quick_content
from tests.web.stage import staged

_SETTINGS = '[content]\nfolder = "content"\n[combat]\ngcd_ms = 2000\n[waves]\nbreak_seconds = {}\n'
_ENDLESS_WAVE = """
[waves]
first_deploy_ms = 100
deploy_ms = 100
enrage_after_ms = 900000
limit_ms = 1000000
[weapons.poke]
name = "Poke"
visual = "slash"
range = 3
cooldown_ms = 60000
effects = [{ kind = "damage", amount = [1, 1] }]
# Both of a mage's skills are ready at every GCD, wherever the mage stands.
[skills.fireball]
cooldown_ms = 1000
range = 90
[skills.frostbolt]
cooldown_ms = 1000
range = 90
[classes.mage]
scan_range = 90
[items.tonic]
cooldown_ms = 600000
"""
_CHEAP_GEAR = """
[rewards]
gear_chance = 0
[gear.twig]
name = "Twig"
slot = "weapon"
power = 0.01
price = 1
"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def endless_wave(tmp_path_factory):
    """Monsters that neither die nor hurt, so that one game serves a whole file of tests."""
    require("chromium")
    folder = tmp_path_factory.mktemp("wave")
    dummies = [
        f'[monsters.{name}]\nhp = 100000\nspeed = 20\nweapons = ["poke"]\nretreat_below = 0\n'
        for name in load_catalog().content.monsters
    ]
    (folder / "content").mkdir()
    (folder / "content/dummies.toml").write_text("".join([*dummies, _ENDLESS_WAVE]), encoding="utf-8")
    async with staged(folder, _SETTINGS.format(0)) as stage:
        # Keeps the wave going between tests.
        await stage.twitch.say("500", "Sentry", "!join warrior")
        yield stage


@pytest_asyncio.fixture(loop_scope="module")
async def fight(endless_wave):
    yield endless_wave
    await endless_wave.clear()


@pytest.fixture
async def campaign(tmp_path):
    """Waves that are won in seconds, and gear that one of them pays for."""
    require("chromium")
    (write_quick_content(tmp_path / "content") / "gear.toml").write_text(_CHEAP_GEAR, encoding="utf-8")
    async with staged(tmp_path, _SETTINGS.format(2)) as stage:
        yield stage
        await stage.clear()
