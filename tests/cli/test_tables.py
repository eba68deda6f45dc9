import subprocess
import sys

from app.admin.plain_text import table


def test_numbers_go_right_and_wide_letters_take_two_places():
    assert table(("Hero", "XP", "Note"), [("山田太郎", 5, "a"), ("Ada", 1200, "")]) == [
        "Hero        XP  Note",
        "山田太郎     5  a",
        "Ada       1200",
    ]


def test_a_viewers_text_stays_text_in_any_terminal(monkeypatch):
    for name, value in {"COLUMNS": "20", "FORCE_COLOR": "1", "TERM": "dumb"}.items():
        monkeypatch.setenv(name, value)
    names = ["[bold]Ada[/]", "[/nothing]", ":smile:", "long name " * 500 + "end"]
    assert table(("Hero",), [(name,) for name in names]) == ["Hero", *names]
    assert table((), [("Bo\x1b[2J\n\t\u202e",)]) == [r"Bo\x1b[2J\n\t\u202e"]


def test_a_table_may_have_no_heading_or_no_rows():
    assert table((), [(7, "a", "b")], least_widths={0: 3, 1: 4}) == ["  7  a     b"]
    assert table(("ID", "Wave"), []) == ["ID  Wave"]


def test_the_service_does_not_load_what_draws_tables():
    loads = "import sys, app.cli.main, app.runtime.local.service; sys.exit('rich' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", loads]) == 0
