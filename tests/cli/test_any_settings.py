"""Any settings file gives settings or a clear refusal."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from app.config import Settings, load_settings
from app.key_shapes import shape_of
from app.toml_files import InputError
from tests.support.toml_text import ANY_VALUE, SEEDED, file_of, is_clear, mistyped

SHIPPED = (Path(__file__).parents[2] / "config.toml").read_text(encoding="utf-8")
KEYS = [(*path, key) for path, table in shape_of(Settings).tables() for key in table.keys]
MISPLACED = st.tuples(
    st.sampled_from(list(Settings.model_fields)), st.sampled_from([key[-1] for key in KEYS])
)


def loads_or_is_refused(data):
    Path("config.toml").write_bytes(data)
    try:
        loaded = load_settings(warn=lambda _: None)
    except InputError as error:
        assert is_clear(error, "config.toml: "), error
    else:
        assert loaded.model_dump_json() and 1 <= loaded.overlay.fps <= 240


@settings(SEEDED, max_examples=100)
@given(st.binary() | st.text().map(str.encode) | st.text().map(lambda text: text.encode("utf-16")))
def test_any_bytes(data):
    loads_or_is_refused(data)


@settings(SEEDED, max_examples=150)
@given(mistyped(SHIPPED))
def test_the_shipped_file_with_any_slips(text):
    loads_or_is_refused(text.encode())


@settings(SEEDED, max_examples=150)
@given(st.dictionaries(st.sampled_from(KEYS) | MISPLACED, ANY_VALUE, max_size=3))
def test_any_value_for_any_key(values):
    loads_or_is_refused(file_of(values).encode())
