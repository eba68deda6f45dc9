import logging

from app.runtime import log_file


def test_the_log_rotates_and_holds_no_secret(tmp_path, monkeypatch):
    monkeypatch.setattr(log_file, "FILE_BYTES", 1000)
    with log_file.kept_in(tmp_path, ["hunter2", ""]):
        for number in range(200):
            logging.getLogger("app.test").warning("line %d with hunter2 and 山田", number)
    files = sorted(tmp_path.iterdir())
    assert len(files) == log_file.OLD_FILES + 1
    assert max(file.stat().st_size for file in files) < 1200
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    assert "with [hidden] and 山田" in text
    assert "hunter2" not in text


def test_the_latest_troubles_are_kept_across_a_restart_and_bounded():
    with log_file.Troubles([(1.0, "earlier")]).listening() as troubles:
        logging.getLogger("app.test").info("no trouble")
        logging.getLogger("app.test").warning("first line\nsecond line")
        assert [text for _, text in troubles.latest] == ["earlier", "first line"]
        for _ in range(100):
            logging.getLogger("app.test").warning("again")
    assert len(troubles.latest) == 20
