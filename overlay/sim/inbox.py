"""Apply what the master says."""

from collections.abc import Callable, Sequence

from app.protocol import (
    Cheer,
    Credits,
    Event,
    Ordered,
    Phase,
    Retract,
    Retreat,
    Spawned,
    Staging,
    Told,
    TownNews,
    WaveEnded,
)
from app.rules.outcomes import (
    Accepted,
    Afflicted,
    Burned,
    Refused,
    Removed,
    Revived,
    Worked,
)
from overlay.frame import Bubble, Credit, Cue, Emote, Headline, Moment, Recap, Retraction
from overlay.sim import chores, crises, requests, spawning, squads, viewer_commands, work
from overlay.sim.answers import Answers
from overlay.sim.spectacles import spectacle
from overlay.sim.world import World


def apply(world: World, event: Event) -> None:
    apply_all(world, (event,))


def apply_all(world: World, events: Sequence[Event], on_news: Callable[[Event], None] | None = None) -> None:
    """`on_news` is called before each event that is not one of a fight's many answers."""
    if not events:
        return
    answers, world.at_ease = Answers(world), False
    for event in events:
        if type(event) is Accepted:
            answers.add_accepted(event)
        elif type(event) is Afflicted:
            answers.add_afflicted(event)
        elif type(event) is Refused:
            requests.answered(world, event)
        elif type(event) is Burned:
            answers.add_burned(event)
        else:
            answers.apply()
            if on_news:
                on_news(event)
            _apply_news(world, event)
    answers.apply()


def _apply_news(world: World, event: Event) -> None:
    slot_of = world.units.slot_of
    match event:
        case Spawned():
            spawning.spawn(world, event)
        case Revived() if event.unit in slot_of:
            spawning.revive(world, slot_of[event.unit], event.hp)
        case Removed() if event.unit in slot_of:
            spawning.remove(world, slot_of[event.unit])
        case Ordered():
            viewer_commands.obey(world, event)
        case Retreat():
            squads.retreat(world, event.squad)
        case Worked():
            work.answered(world, event)
        case Phase():
            _enter_phase(world, event)
        case TownNews():
            before, world.town = crises.of(world), event
            crises.hear(world, before)
        case Staging():
            world.staging = event
        case Retract(name):
            _show(world, Retraction(world.now_ms, name))
        case Cheer(unit, kind, text, tier):
            if kind == "spotlight" and unit in slot_of:
                world.units.commanded_ms[slot_of[unit]] = world.now_ms
            _show(world, Moment(world.now_ms, unit, kind, text, tier))
        case Credits(wave, best):
            _show(world, Recap(world.now_ms, wave, [Credit(*credit) for credit in best]))
        case WaveEnded(wave, won):
            text = f"Wave {wave} won!" if won else f"Wave {wave} lost"
            _show(world, Headline(world.now_ms, text, "good" if won else "bad", banner=True))
        case Told(unit=unit, emote="wave" | "dance" | "clap" as emote):
            _show(world, Emote(world.now_ms, unit, emote))
        case Told(text, tone, unit, banner):
            if event.display and world.cues is not None:
                world.cues.append(spectacle(world, *event.display))
            _show(
                world,
                Bubble(world.now_ms, unit, text, tone)
                if unit
                else Headline(world.now_ms, text, tone, banner, card=event.card, name=event.name),
            )


def _enter_phase(world: World, phase: Phase) -> None:
    was_wave, world.phase = world.phase.name == "wave", phase
    if phase.name == "wave" and not was_wave:
        _show(world, Headline(world.now_ms, f"Wave {phase.wave}", "plain", banner=True))
        chores.drop_chores(world)
        work.take_up_arms(world)
    elif was_wave and phase.name != "wave":
        world.units.condition_until_ms[:] = 0
        work.back_to_work(world)


def _show(world: World, cue: Cue) -> None:
    if world.cues is not None:
        world.cues.append(cue)
