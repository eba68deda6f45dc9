"""The report's sections. Each plays trials through `run` and yields rows: what, figure, target, verdict."""

from collections import Counter, defaultdict
from dataclasses import replace
from statistics import fmean

from tests.support.arena import catalog_with
from tests.tools.siege_balance.figures import gain, mean_percent, most_often_best, share, summed
from tests.tools.siege_balance.play import Trial

# Towns, and sieges in each.
CROWDS = {1: (25, 4), 5: (25, 4), 50: (25, 4), 500: (5, 3)}
VETERAN = 30
UNDER_5 = 4.5  # as it is printed
# By the level at which a relic can decide them.
HARD_WAVES = {1: (5, 7), 7: (9, 10), 14: (12, 14), 30: (15,)}
LEVELS = 1, 4, 7, 10, 20, 30, 45, 60
ORDERS = "attack most-hp", "attack most-dmg", "attack number", "goto gate", "skill 1"


def won(results):
    return share(won for result in results for _, won in result.sieges)


def waves_won(results):
    return share(wave.won for result in results for wave in result.waves)


def again(results, **changes):
    """The same seeds at the same perils."""
    return [replace(it.trial, perils=tuple(peril for peril, _ in it.sieges), **changes) for it in results]


def lurkers(run, viewers):
    towns, sieges = CROWDS[viewers]
    return run(Trial(viewers, seed, sieges=sieges) for seed in run.seeds(towns))


def veterans(run):
    return run(Trial(5, seed, sieges=2, levels=(VETERAN,), unlocked=30) for seed in run.seeds(20))


def lurking(run):
    firsts = []
    for viewers in run.sizes(CROWDS):
        results = lurkers(run, viewers)
        firsts += [result.sieges[0][1] for result in results]
        first = sum(result.sieges[0][1] for result in results)
        figure = won(results)
        what = f"Sieges won by {viewers} lurking; a new town's first, {first} of {len(results)}"
        yield what, figure, "50 to 75%", figure.verdict(50, 75)
    yield "First sieges won, of all those", share(firsts), "over 50%", share(firsts).verdict(50)


def steering(run):
    for viewers in run.sizes(CROWDS):
        idle = lurkers(run, viewers)
        steered = run(again(idle, steering=0.1))
        figure = gain(won(steered), won(idle))
        yield f"Gain when a tenth of {viewers} answer", figure, "20 points", figure.verdict(20)
        if viewers > 1:
            callers = -(-viewers // 10)
            xp = [[result.xp[number] for number in range(viewers)] for result in steered]
            figure = mean_percent(fmean(each[callers:]) / fmean(each[:callers]) for each in xp)
            yield f"A lurker's XP over a caller's, among {viewers}", figure, "85%", figure.verdict(85)


def trolls(run):
    for viewers in run.sizes([5, 50]):
        idle = lurkers(run, viewers)
        figure = gain(won(idle), won(run(again(idle, at_random=0.2))))
        yield (
            f"Cost of a fifth of {viewers} ordering at random",
            figure,
            "under 5",
            figure.verdict(most=UNDER_5),
        )


def newcomers(run):
    alone = veterans(run)
    yield f"Sieges won by 5 lurking at level {VETERAN}", won(alone), "50 to 75%", won(alone).verdict(50, 75)
    figure = gain(won(alone), won(run(again(alone, viewers=10, levels=(VETERAN,) * 5 + (1,) * 5))))
    yield "Cost of five of level 1 joining them", figure, "under 5", figure.verdict(most=UNDER_5)


def lone(run):
    if not run.old_store:
        return
    results = run(Trial(1, seed, waves=(1, 2, 3), old_store=run.old_store) for seed in run.seeds(50))
    figure = share(all(wave.won for wave in result.waves) for result in results)
    yield "A lone level 1 in an old town wins the first three waves", figure, "90%", figure.verdict(90)
    whole = run(Trial(1, seed, old_store=run.old_store) for seed in run.seeds(10))
    lost = sum(result.town_lost for result in (*results, *whole))
    yield "Towns that lost anything, then or in a whole siege", lost, "none", "**missed**" if lost else "met"


def verbs(run):
    """An order is good for a crisis if it settles it in most tries."""
    waves, settled = catalog_with({}).content.sieges.crisis_waves, defaultdict(lambda: defaultdict(list))
    for order in ORDERS:
        trials = (Trial(5, seed, 0.1, levels=(4,), waves=waves, says=order) for seed in run.seeds(10))
        for kind, answered in (crisis for result in run(trials) for crisis in result.crises):
            settled[kind][order].append(answered)
    for verb in "attack", "goto", "skill":
        own, others, kinds = [], [], []
        for kind, by_order in settled.items():
            good = [order for order, outcomes in by_order.items() if fmean(outcomes) > 0.5]
            if {order.split()[0] for order in good} == {verb}:
                kinds.append(kind)
                own += [it for order in good for it in by_order[order]]
                others += [it for order in by_order if not order.startswith(verb) for it in by_order[order]]
        figure = f"{', '.join(kinds)}: {share(own).of}; other verbs {share(others).of}" if kinds else "none"
        yield (
            f"Crises of a first siege that only `{verb}` settles",
            figure,
            "one",
            "met" if kinds else "**missed**",
        )


def classes(run):
    """At the lowest level at which a mixed party wins half the time."""

    def beaten(wave, level, name=""):
        party = Trial(5, 0, levels=(level,), only_class=name, waves=(wave,))
        return waves_won(run(replace(party, seed=seed) for seed in run.seeds(20)))

    for wave in 5, 10, 15:
        level = next((level for level in LEVELS if beaten(wave, level).value >= 50), LEVELS[-1])
        alone = {name: beaten(wave, level, name) for name in catalog_with({}).content.classes}
        worst = min(alone, key=lambda name: alone[name].value)
        what = f"Wave {wave} at level {level} (mixed: {beaten(wave, level).of}), won by {worst}s alone"
        yield what, alone[worst], "some", "met" if alone[worst].value else "**missed**"


def relic_worth(run, only_class, seed):
    """How many of a siege's hard waves five win with each relic alone."""
    party, relics = Trial(5, 1000 + seed, only_class=only_class), catalog_with({}).content.relics
    worth = Counter(dict.fromkeys(relics, 0))
    for result in run(
        replace(party, levels=(level,), waves=waves, relics=(relic,))
        for relic in relics
        for level, waves in HARD_WAVES.items()
    ):
        worth[result.trial.relics[0]] += sum(wave.won for wave in result.waves)
    return worth


def relics(run):
    parties = {
        name: [relic_worth(run, name, seed) for seed in run.seeds(4 if name else 8)]
        for name in ("", *catalog_with({}).content.classes)
    }
    top, figure = most_often_best(list(parties.values()))
    yield (
        f"Offers in which the strongest relic, {top}, is best",
        figure,
        "60% at most",
        figure.verdict(most=60),
    )
    worth = summed(parties[""])
    idle, likes = lurkers(run, 5), tuple(sorted(worth, key=worth.get, reverse=True))
    figure = gain(won(run(again(idle, likes=likes))), won(idle))
    yield "Gain when one of 5 picks relics well", figure, "15 to 25 points", figure.verdict(15, 25)


SECTIONS = {it.__name__: it for it in (lurking, steering, trolls, newcomers, lone, verbs, classes, relics)}
