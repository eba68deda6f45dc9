"""The town's projects: the vote, the streamer's veto, paying for one, and finishing it."""

from collections import Counter

from app.master.fight.referee import Referee
from app.master.fight.town_units import TownUnits
from app.protocol import Ballot, Told, TownNews
from app.rules.descriptions import of_project
from app.rules.inventory import NotPossibleError
from app.rules.plots import Tile
from app.rules.town import (
    Lot,
    Town,
    Undertaking,
    can_pay,
    cost_of,
    default_tile,
    problem_with,
    times_begun,
    town_bonus,
)
from app.rules.wave_log import Undertake

_MOST_VOTES = 5000


class Projects:
    def __init__(self, referee: Referee, town_units: TownUnits, town: Town) -> None:
        self._referee = referee
        self._town_units = town_units
        self._content = referee.catalog.content
        self._town = town
        self._about = {name: of_project(self._content, name) for name in self._content.projects}
        self.vote_opened_ms = 0
        self._offers = self._open_projects()

    def load_town(self) -> None:
        """Hand the stored town to the rules, between two periods."""
        state, town = self._referee.combat.state, self._town
        state.stock, state.extra_load = dict(town.stock), town_bonus(self._content, town).load
        state.site = state.work_left = 0
        job = town.undertaking
        if (
            job
            and job.project in self._content.projects
            and (not job.place or job.place in self._town_units.lots)
        ):
            state.site = self._town_units.unit_on(job.place) if job.place else self._town_units.keep.id
            state.work_left = job.needed - job.done
        else:
            # Also when today's content has no such project. What was paid for stays in `built`.
            town.undertaking = None

    def update_town(self, *, after_a_win: bool = False) -> None:
        """Copy what the rules hold into the town, with what the townsfolk add after a won wave."""
        state, town, rules = self._referee.combat.state, self._town, self._content.economy
        town.stock = dict(state.stock)
        for material in self._content.materials if after_a_win else ():
            town.stock[material] = town.stock.get(material, 0) + rules.tribute
        if job := town.undertaking:
            job.done = min(job.needed, job.needed - state.work_left + rules.townsfolk_strokes * after_a_win)

    def vote(self, user_id: str, project: str) -> None:
        self._check_offered(project)
        votes = self._town.votes
        votes[user_id] = project
        if len(votes) > _MOST_VOTES:
            del votes[next(iter(votes))]

    def overrule(self, project: str, tile: Tile | None) -> None:
        """Raises NotPossibleError. A building whose usual spots are taken can still be placed by hand."""
        spec, town = self._content.projects.get(project), self._town
        if spec and spec.building and tile and times_begun(town, project) < spec.times:
            if problem := problem_with(self._content, town, Lot(spec.building, tile)):
                raise NotPossibleError(f"the {spec.name} cannot go there: {problem}")
        else:
            self._check_offered(project)
            tile = None
        town.decree, town.decree_tile = project, tile
        self._referee.announce(
            Told(f"The streamer chose the next project: {self._content.projects[project].name}")
        )

    def attend(self, heroes: int, *, may_close_vote: bool = True) -> None:
        """Each tick of a break."""
        state, town = self._referee.combat.state, self._town
        if town.undertaking:
            if not state.work_left:
                self._finish(town.undertaking, heroes)
            return
        project = self.next_up()
        has_had_its_time = state.now_ms - self.vote_opened_ms >= self._content.economy.vote_ms
        vote_is_over = town.decree or (has_had_its_time and may_close_vote)
        if (
            heroes
            and project
            and vote_is_over
            and can_pay(state.stock, cost_of(self._content, town, project))
        ):
            self._begin(project, heroes)

    def next_up(self) -> str:
        """The streamer's choice, else the most voted, else the cheapest."""
        if self._town.decree in self._content.projects:
            return self._town.decree
        votes = Counter(self._town.votes.values())
        return min(
            self._offers, key=lambda name: (-votes[name], sum(self._offers[name].values())), default=""
        )

    def news(self) -> TownNews:
        state, town, votes = self._referee.combat.state, self._town, Counter(self._town.votes.values())
        ballot = [Ballot(name, cost, votes[name], self._about[name]) for name, cost in self._offers.items()]
        if town.decree in self._content.projects and town.decree not in self._offers:
            ballot.append(
                Ballot(town.decree, cost_of(self._content, town, town.decree), 0, self._about[town.decree])
            )
        stock = {material: state.stock.get(material, 0) for material in self._content.materials}
        news = TownNews(stock, ballot, self.next_up(), bool(town.decree))
        if job := town.undertaking:
            news.project, news.site, news.progress = job.project, state.site, 1 - state.work_left / job.needed
        return news

    def _open_projects(self) -> dict[str, dict[str, int]]:
        content, town = self._content, self._town
        return {
            name: cost_of(content, town, name)
            for name, spec in content.projects.items()
            if times_begun(town, name) < spec.times
            and (not spec.building or default_tile(content, town, name))
        }

    def _check_offered(self, project: str) -> None:
        if project not in self._offers:
            raise NotPossibleError(f"the projects are {', '.join(self._offers) or 'all finished'}")

    def _begin(self, project: str, heroes: int) -> None:
        content, town, spec = self._content, self._town, self._content.projects[project]
        cost, job, site = (
            cost_of(content, town, project),
            Undertaking(project, spec.work),
            self._town_units.keep.id,
        )
        tile = town.decree_tile or default_tile(content, town, project)
        town.decree, town.decree_tile = "", None
        if spec.building and (tile is None or problem_with(content, town, Lot(spec.building, tile))):
            self._referee.announce(Told(f"There is no longer room for the {spec.name} there", "bad"))
            self._offers = self._open_projects()
            return
        town.undertaking, town.votes = job, {}
        if spec.building and tile:
            job.place = f"built {len(town.built) + 1}"
            town.built[job.place] = Lot(spec.building, tile)
            site = self._town_units.raise_on(job.place, heroes)
        self._referee.record(Undertake(project, cost, site, spec.work))
        self._referee.announce(Told(f"Work begins: {spec.name}"))
        self._offers, self.vote_opened_ms = self._open_projects(), self._referee.now_ms

    def _finish(self, job: Undertaking, heroes: int) -> None:
        town = self._town
        town.finished[job.project] = town.finished.get(job.project, 0) + 1
        town.undertaking = None
        if job.place:
            self._town_units.note_health()
            self._town_units.raise_on(job.place, heroes)
        self._referee.announce(
            Told(f"{self._content.projects[job.project].name} finished!", "good", banner=True)
        )
