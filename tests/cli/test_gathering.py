import json
import subprocess
import sys


def test_in_simulate_a_new_hero_in_a_new_town_banks_what_it_was_sent_for_within_three_minutes(tmp_path):
    materials = ("wood", "stone", "iron")
    lines = [
        {"at": at, "user_id": material, "name": material, "text": text}
        for material in materials
        for at, text in ((0, "!join"), (21, f"!gather {material}"))
    ]
    (tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    command = [sys.executable, "-m", "app", "simulate", "--chat", "chat.jsonl", "--seconds", "60"]
    events = map(json.loads, subprocess.check_output(command, cwd=tmp_path, text=True).splitlines())
    # Before the order, an idle hero may gather what it likes.
    deposits = (e for e in events if e["type"] == "deposit" and e["t"] > 21_000)
    banked = {(e["user_id"], e["material"], e["amount"]) for e in deposits}
    assert banked == {(material, material, 5) for material in materials}
