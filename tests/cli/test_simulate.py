import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.quick_content import write_quick_content

FIELDS = {
    "command": {"user_id", "text", "parsed", "error"},
    "answer": {"user_id", "text"},
    "cast": {"user_id", "slot", "manual", "gcd"},
    "wave_start": {"wave"},
    "wave_end": {"wave", "won"},
    "reward": {"user_id", "wave", "xp", "gold"},
    "siege_start": {"peril", "region"},
    "offer": {"relics"},
    "picked": {"relic"},
    "first_seen": {"kind", "id"},
    "summary": {"ticks", "mean_units", "state_hash"},
}


@pytest.fixture(autouse=True)
def short_breaks(monkeypatch):
    monkeypatch.setenv("CHATKEEP_WAVES__BREAK_SECONDS", "1")


@pytest.fixture
def simulate(chatkeep):
    def run(*arguments, chat=()):
        lines = [{"at": at, "user_id": "42", "name": "アダ", "text": text} for at, text in chat]
        Path("chat.jsonl").write_text("\r\n".join(map(json.dumps, lines)), encoding="utf-8-sig")
        code, out, err = chatkeep("simulate", *arguments, *(("--chat", "chat.jsonl") if chat else ()))
        assert (code, err) == (0, "")
        return [json.loads(line) for line in out.splitlines()]

    return run


def of(kind, lines, *fields):
    return [tuple(line[field] for field in fields) for line in lines if line["type"] == kind]


def test_one_seed_prints_the_same_in_any_process_and_another_seed_does_not(chatkeep):
    arguments = ["simulate", "--viewers", "10", "--seconds", "14", "--seed"]
    runs = [
        subprocess.Popen(
            [sys.executable, "-m", "app", *arguments, "1"],
            env=os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": str(Path(__file__).parents[2])},
            stdout=subprocess.PIPE,
            text=True,
        )
        for hash_seed in "12"
    ]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second and '"cast"' in first
    assert chatkeep(*arguments, "2")[1].splitlines()[-1] != first.splitlines()[-1]


def test_the_output_has_its_fields_and_a_line_for_each_line_of_chat(simulate):
    chat = [(0, "!JOIN Mage"), (0, "hello \ud83d"), (0.5, "!skill 9"), (0.5, "!auto 1 off"), (1.5, "!skill1")]
    lines = simulate("--seconds", 45, "--viewers", 4, chat=chat)

    assert {line["type"] for line in lines} == FIELDS.keys()
    assert all(line.keys() >= FIELDS[line["type"]] | {"t"} for line in lines)
    assert [line["t"] for line in lines] == sorted(line["t"] for line in lines)
    assert of("command", lines, "text") == [(text,) for _, text in chat]
    read = [(parsed, bool(error)) for parsed, error in of("command", lines, "parsed", "error")]
    assert read == [
        ("join mage", False),
        (None, False),
        (None, True),
        ("auto 1 off", False),
        ("skill 1", False),
    ]
    casts = of("cast", lines, "user_id", "slot", "manual", "gcd")
    assert [cast for cast in casts if cast[:2] == ("42", 1)] == [("42", 1, True, True)]
    assert (lines[-1]["type"], lines[-1]["ticks"]) == ("summary", 900)


def test_the_summary_comes_after_what_the_end_of_the_run_pays(simulate, monkeypatch):
    monkeypatch.setenv("CHATKEEP_WAVES__BREAK_SECONDS", "600")
    lines = simulate("--seconds", 40, chat=[(0, "!join"), (1, "!gather wood")])
    assert [(line["type"], line["t"]) for line in lines[-2:]] == [("reward", 40_000), ("summary", 40_000)]


def test_a_few_minutes_of_play_make_a_headline_with_a_viewers_name(simulate):
    headlines = of("headline", simulate("--seconds", 480, chat=[(0, "!join")]), "text")
    assert headlines
    assert all("アダ" in text for (text,) in headlines)


def test_quiet_prints_the_same_summary_alone(simulate):
    assert simulate("--seconds", 5, "--quiet") == simulate("--seconds", 5)[-1:]


def test_progress_is_kept_only_in_a_data_folder_and_never_with_simulated_viewers(simulate, monkeypatch):
    monkeypatch.setenv("CHATKEEP_CONTENT__FOLDER", str(write_quick_content(Path("content"))))

    def waves(*arguments):
        lines = simulate("--seconds", 45, *arguments, chat=[(0, "!join ranger")])
        return of("wave_start", lines, "wave")[0][0], of("wave_end", lines, "wave")[-1][0]

    assert waves() == waves() and waves("--data-dir", "data", "--viewers", 1)[0] == 1
    assert not Path("data").exists()
    _, last_won = waves("--data-dir", "data")
    assert waves("--data-dir", "data")[0] == last_won + 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("!join", "is not JSON"),
        ("[1]", 'write it as {"at"'),
        ('{"at": 1, "text": "!join"}', "user_id"),
        ('{"at": -1, "user_id": "1", "text": "!join"}', "at"),
        ('{"at": 1, "user_id": "1", "name": "\\ud800", "text": "!join"}', "name"),
    ],
)
def test_a_bad_line_of_chat_is_named_by_its_number(chatkeep, line, cause):
    Path("chat.jsonl").write_text(f"\n{line}\n", encoding="utf-8")
    code, out, err = chatkeep("simulate", "--chat", "chat.jsonl")
    assert (code, out) == (2, "") and err.startswith("chat.jsonl: line 2") and cause in err


def test_the_date_sets_the_season_and_a_wrong_one_is_refused(simulate, chatkeep):
    lines = simulate("--date", "2026-03-02", "--seconds", "1", chat=[(0, "!season")])
    assert of("answer", lines, "text")[0][0].startswith("Season of Thaw")
    code, _, err = chatkeep("simulate", "--date", "2026-02-30")
    assert code == 2 and "--date" in err
