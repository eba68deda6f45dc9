"""Content under which any party wins a wave in seconds, however the built-in game is balanced."""

from app.content.loader import load_catalog


def write_quick_content(folder):
    folder.mkdir(parents=True, exist_ok=True)
    tables = [
        f"[monsters.{name}]\nhp = 1\nspeed = 20\nretreat_below = 0\n"
        for name in load_catalog().content.monsters
    ]
    tables.append("[waves]\nfirst_deploy_ms = 500\ndeploy_ms = 500\n[elites]\nhealth = 1\n")
    (folder / "quick.toml").write_text("\n".join(tables), encoding="utf-8")
    return folder
