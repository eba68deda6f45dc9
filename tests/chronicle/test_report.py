"""The long report's arithmetic, and its evenings."""

from tests.tools.evenings import sections
from tests.tools.evenings.play import Diary, day_of, play_evening


def test_a_wait_counts_from_the_start_and_to_the_end_and_an_empty_hour_shows():
    assert [sections.longest_wait(times, 10) for times in ([4, 7, 9], [1, 2], [])] == [4, 8, 10]
    assert sections.counts_by_hour([0.1, 0.9, 2.5, 3.2], 3) == [2, 0, 1]
    assert sections.soonest_repeat([(0, "a"), (0.25, "b"), (1, "a"), (1.5, "a")]) == 0.5


def test_each_evening_is_a_new_stream_of_one_town_for_those_who_come(tmp_path):
    diary = Diary()
    for evening in range(2):
        play_evening(tmp_path / "town.db", diary, sections.TOWN, evening, hours=0.01)
    assert [len(came) for _, came, _, _ in diary.evenings] == [6, 5]
    met = [name for _, kind, name in diary.firsts if kind == "monster"]
    assert met[:4] == ["rat", "goblin", "wolf", "archer"] and len(set(met)) == len(met)
    assert diary.played["gus"] < diary.played["ada"] and (day_of(3) - day_of(0)).days == 7
