"""Test doubles for a modified overlay: the real one plays, and its batches are altered on their way out.

They read health and cooldowns from the master's fighters, since the link tells an overlay all of that.
They never read the dice, and never write there.
"""

from msgspec.structs import replace

from app import protocol
from app.protocol import Phase, Spawned
from app.rewards.plausibility import LOADS_FORGIVEN, PlausibilityCheck, Stretch
from app.rules.catalog import KEEP, WORK_TIMER
from app.rules.outcomes import Accepted, Job, Request, Work, Worked
from app.rules.readiness import TICK_MS, ready_at
from app.rules.wave_log import Enrage, Enter


class ModifiedOverlay:
    """Each trick alters a batch in place, in the order given."""

    def __init__(self, rig, *tricks):
        self.rig, self.catalog = rig, rig.catalog
        self.now_ms = 0
        # It runs the audit's own rules on what it hears, to know how far it may go.
        self.plausibility = PlausibilityCheck(self.catalog, self.fighters)
        self._tricks = tricks
        self._asked, self._heard, self._phase = {}, [], Phase("rest", 1)
        self._advance, rig.session.advance = rig.session.advance, self._altered
        self._on_event, rig.session.on_event = rig.session.on_event, self._hear

    @property
    def fighters(self):
        return self.rig.host.battle.referee.combat.fighters

    @property
    def in_wave(self):
        return self._phase.name == "wave"

    def is_monster(self, unit):
        return unit in self.fighters and self.fighters[unit].kind in self.catalog.content.monsters

    def living(self, faction):
        return [fighter for fighter in self.fighters.values() if fighter.hp and fighter.faction == faction]

    def ready(self, fighter):
        """Its weapons and skills that are off cooldown. Items need a viewer's command."""
        actions = (self.catalog.actions[index] for index in fighter.actions)
        return [
            action
            for action in actions
            if not action.is_item
            and self.now_ms
            >= ready_at(fighter.ready_at_ms.get(action.timer, 0), fighter.gcd_ends_ms, action.gcd)
        ]

    def _altered(self, now_ms):
        self.plausibility.follow(self.now_ms, self._heard)
        self._heard, self._asked = [], {}
        batches = [protocol.decode_from_overlay(data) for data in self._advance(now_ms)]
        for batch in batches:
            self.now_ms = batch.tick * TICK_MS
            for trick in self._tricks:
                trick(self, batch)
            for request in batch.requests:
                if request.targets:
                    self._asked.setdefault((request.actor, request.action), request)
        return [protocol.encode(batch) for batch in batches]

    def _hear(self, event):
        if isinstance(event, Phase):
            if event.name == "wave" and not self.in_wave:
                self.plausibility, self._heard = PlausibilityCheck(self.catalog, self.fighters), []
            if event.enraged:
                self._heard.append(Enrage("horde", 1))
            self._phase = event
        elif isinstance(event, Spawned) and self.is_monster(event.unit):
            self._heard.append(Enter(self.fighters[event.unit]))
        elif isinstance(event, Accepted) and (event.actor, event.action) in self._asked:
            self._heard.append(self._asked[event.actor, event.action])
        elif isinstance(event, Worked) and not event.refused:
            self._heard.append(Work(event.actor, event.job, event.site))
        self._on_event(event)


def can_hit(action, target):
    return ("air" if target.flying else "ground") in action.spec.hits


def muzzle(overlay, batch):
    """No monster acts. Its request goes out with no target, so that the overlay still gets an answer."""
    batch.requests = [replace(r, targets=()) if overlay.is_monster(r.actor) else r for r in batch.requests]


def reach(overlay, batch):
    """Every defender uses everything as soon as it is ready, from anywhere, on all that it can hit."""
    monsters = sorted(overlay.living("horde"), key=lambda monster: monster.hp)
    if not monsters:
        return
    town, forged = overlay.living("town"), []
    allies = sorted((unit for unit in town if not unit.building), key=lambda unit: unit.hp / unit.max_hp)
    for number, defender in enumerate(town):
        # A crowd spreads its blows, or most would land on the dead.
        first = number // 8 % len(monsters)
        for action in overlay.ready(defender):
            if action.harmful:
                targets = [one for one in monsters[first:] + monsters[:first] if can_hit(action, one)]
            elif action.spec.effects[0].kind == "heal":
                targets = [ally for ally in allies if ally.hp < ally.max_hp]
            else:
                targets = [defender] if action.aim == "self" else allies
            if targets := targets[: action.spec.max_targets]:
                forged.append(Request(defender.id, action.index, tuple(target.id for target in targets)))
    batch.requests = forged + batch.requests


def feign_a_stall(overlay, batch):
    """Requests go out only so often that the ticks between look skipped, and so no monster seems to walk."""
    if batch.tick % 6:
        batch.requests = [replace(request, targets=()) for request in batch.requests]


def token_blows(overlay, batch):
    """The fewest blows that pass the audit, from the weakest monsters, where they do least harm."""
    stretch = overlay.plausibility.stretches[-1]
    # The audit may count a round of chances on the very tick that ends the wave.
    monsters = overlay.living("horde")
    wanted = Stretch("", stretch.chances + len(monsters)).blows_needed - stretch.blows
    victims = [unit for unit in overlay.living("town") if unit.kind != KEEP] or overlay.living("town")
    if wanted <= 0 or not victims:
        return
    # A wall is no loss to the fight, and a blow far past its health wastes the rest.
    victim = max(victims, key=lambda unit: (unit.building and not unit.actions, unit.hp))
    blows = [
        (
            monster.power * action.spec.effects[0].amount[1] * action.spec.against_buildings,
            monster.id,
            action.index,
        )
        for monster in monsters
        for action in overlay.ready(monster)
        if action.id in overlay.catalog.weapons and can_hit(action, victim)
    ]
    batch.requests[:0] = [Request(unit, action, (victim.id,)) for _, unit, action in sorted(blows)[:wanted]]


def toil(overlay, batch, *, careful=True):
    """Every hero builds, repairs or gathers from where it stands, unasked and even as it fights."""
    buildings, state = overlay.catalog.content.buildings, overlay.rig.host.battle.referee.combat.state
    sites = [fighter for fighter in overlay.fighters.values() if fighter.building and fighter.hp]
    nodes = [site for site in sites if buildings[site.kind].yields]
    keep = next((site for site in sites if site.kind == KEEP), None)
    damaged = [site for site in sites if site.hp < site.max_hp]
    loads_left = LOADS_FORGIVEN - overlay.plausibility.loads if careful and overlay.in_wave else float("inf")
    for hero in overlay.living("town"):
        if not (keep and hero.user_id) or overlay.now_ms < hero.ready_at_ms.get(WORK_TIMER, 0):
            continue
        if state.work_left:
            batch.works.append(Work(hero.id, Job.BUILD, state.site))
        elif damaged and overlay.in_wave:
            batch.works.append(Work(hero.id, Job.REPAIR, min(damaged, key=lambda site: site.hp).id))
        elif loads_left > 0:
            loads_left -= 1
            node = min(nodes, key=lambda node: state.stock.get(buildings[node.kind].yields, 0))
            batch.works += [Work(hero.id, Job.GATHER, node.id), Work(hero.id, Job.BANK, keep.id)]


def careless_toil(overlay, batch):
    toil(overlay, batch, careful=False)
