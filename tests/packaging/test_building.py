"""The steps of the Windows package's build that need no download."""

import json
import zipfile

import pytest

from deploy.windows import archive, build, interpreter, licences, trimming


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def names(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


def install(folder, name, metadata="", files=()):
    info = f"{name}-1.0.dist-info"
    files = {f"{info}/{file}": text for file, text in dict(files).items()}
    files[f"{info}/METADATA"] = f"Name: {name}\nVersion: 1.0\n{metadata}\n"
    make(folder, files | {f"{info}/RECORD": "".join(f"{file},,\n" for file in files)})


def test_the_zip_ends_with_a_build_name_that_changes_only_with_its_files(tmp_path):
    folder = make(tmp_path / "Chatkeep", {"program/z.py": "1"})
    build.add_launcher(folder)

    def zipped():
        archive.write(folder, tmp_path / "out.zip")
        with zipfile.ZipFile(tmp_path / "out.zip") as written:
            assert written.namelist()[-1] == "Chatkeep/program/build.txt"
            launcher = written.read("Chatkeep/Chatkeep.cmd")
            assert launcher.count(b"\r\n") == launcher.count(b"\n") == launcher.count(b"\r") > 0
            return written.read("Chatkeep/program/build.txt"), (tmp_path / "out.zip").read_bytes()

    first = zipped()
    make(folder, {"program/z.py": "1"})
    assert zipped() == first
    make(folder, {"program/z.py": "2"})
    assert zipped()[0] != first[0]


def test_each_dll_goes_where_python_finds_it_without_the_path(tmp_path):
    files = ["python.exe", "python.pdb", "zlib.dll", "DLLs/_ssl.pyd", "Lib/os.py"]
    files += ["Library/bin/libssl.dll", "Library/bin/zlib.dll", "Library/bin/openssl.exe"]
    interpreter.lay_out(make(tmp_path / "conda", dict.fromkeys(files, "")), tmp_path / "out")

    assert names(tmp_path / "out") == {
        "python.exe",
        "zlib.dll",
        "DLLs/_ssl.pyd",
        "DLLs/libssl.dll",
        "Lib/os.py",
    }


def test_trimming_takes_what_is_unused_and_nothing_of_the_game(tmp_path):
    game = [
        file.relative_to(build.ROOT).as_posix()
        for package in ("app", "overlay", "chat_bot", "extension_api")
        for file in (build.ROOT / package).rglob("*.*")
        if file.is_file() and "__pycache__" not in file.parts
    ]
    kept = [*game, "numpy/testing/__init__.py", "arcade/resources/system/shaders/a.glsl"]
    unused = ["scipy/io/tests/a.py", "arcade/lib/a.dylib", "bin/chatkeep", "a-1.dist-info/direct_url.json"]
    packages = make(tmp_path / "Lib/site-packages", dict.fromkeys(kept + unused, ""))
    trimming.trim(tmp_path)

    assert names(packages) == set(kept)


def test_licences_are_found_in_each_place_that_they_are_kept(tmp_path):
    install(tmp_path, "modern", files={"licenses/vendored/terms.md": "modern terms"})
    install(tmp_path, "older", files={"COPYING": "older terms"})
    install(tmp_path, "inline", "License: inline\n        terms")
    record = {"name": "python", "version": "3", "license": "PSF", "extracted_package_dir": str(tmp_path)}
    make(tmp_path, {"conda-meta/python.json": json.dumps(record), "info/licenses/LICENSE": "python terms"})
    parts = [*licences.of_libraries(tmp_path), *licences.of_interpreter(tmp_path, ["python"])]
    licences.write(parts, tmp_path / "out")

    assert {file.name: file.read_text("utf-8").split() for file in (tmp_path / "out").iterdir()} == {
        "modern-1.0.txt": ["modern", "terms"],
        "older-1.0.txt": ["older", "terms"],
        "inline-1.0.txt": ["inline", "terms"],
        "python-3.txt": ["python", "terms"],
    }


def test_a_library_that_only_names_its_licence_stops_the_build(tmp_path):
    install(tmp_path, "bare", "License: MIT")
    with pytest.raises(SystemExit, match=r"bare 1\.0 comes with no licence"):
        licences.write(licences.of_libraries(tmp_path), tmp_path / "out")
