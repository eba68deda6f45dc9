"""What the data folder keeps of the picture."""

from app.config import Settings
from app.picture import Picture
from app.protocol import Staging
from app.runtime.local.remembered_picture import with_default_layout
from app.runtime.local.run_plan import RunPlanner
from app.runtime.local.saved_answers import FILE_NAME, amend, remember_key


def test_a_choice_is_kept_until_its_own_setting_is_edited(tmp_path):
    def picture(**overlay):
        return RunPlanner(Settings(overlay=overlay), tmp_path, 0).plan_for(None).staging.picture

    RunPlanner(Settings(), tmp_path, 0).note_staging(Staging(picture=Picture(2, keep_side="right")))
    assert picture() == Picture(2, keep_side="right")
    assert picture(scale=0.5, grid="never") == Picture(0.5, grid="never", keep_side="right")
    for spoilt in ({"scale": [0, 1]}, {"scale": 5}, {"grid": [[], "auto"]}):
        amend(tmp_path, picture=spoilt)
        assert picture() is None


def test_a_new_install_gets_the_lane_and_one_from_before_it_keeps_the_strip(tmp_path):
    def layout(folder, **overlay):
        return with_default_layout(Settings(overlay=overlay), tmp_path / folder).overlay.layout

    assert [layout("new"), layout("new", layout="strip"), layout("new", layout="auto")] == [
        "lane",
        "strip",
        "lane",
    ]
    for folder in ("played", "stored", "hosted"):
        (tmp_path / folder).mkdir()
    (tmp_path / "played" / FILE_NAME).write_text('{"channel": "keep", "control_token": "t"}', "utf-8")
    (tmp_path / "stored/chatkeep.db").touch()
    remember_key(tmp_path / "hosted", "http://127.0.0.1", "key")
    assert [layout("played", layout="auto"), layout("stored"), layout("hosted")] == ["strip"] * 3
    assert layout("played", layout="lane") == "lane"
