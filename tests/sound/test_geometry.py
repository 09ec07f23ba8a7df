import pytest

from meetsum.errors import SettingsError
from meetsum.sound import read_geometry


def test_positions_are_read_in_channel_order(tmp_path):
    path = tmp_path / "array.json"
    path.write_text('{"microphones_m": [[-0.05, 0, 0], [0.05, 0, 1]]}', encoding="utf-8-sig")
    assert read_geometry(path).tolist() == [[-0.05, 0, 0], [0.05, 0, 1]]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("", "no geometry file"),
        ("[[0, 0, 0], [1, 0, 0]]", "no geometry file"),
        ('{"microphones_m": [[0, 0, 0], [1, 0]]}', "no geometry file"),
        ('{"microphones_m": [[0, 0], [1, 0]]}', "x, y, z"),
        ('{"microphones_m": [[0, 0, 0]]}', "2 to 64"),
        ('{"microphones_m": [[0, 0, 0], [NaN, 0, 0]]}', "x, y, z"),
        ('{"microphones_m": [[0, 0, 0], [0.1, 0, 1e308]]}', "x, y, z"),
        ('{"microphones_m": [[-113, 0, 0], [113, 0, 0]]}', "in metres"),
        ('{"microphones_m": [[0, 0, 0], [0, 0, 0]]}', "span 0 m"),
    ],
)
def test_a_bad_file_is_refused_with_advice(tmp_path, content, advice):
    path = tmp_path / "array.json"
    path.write_text(content, encoding="utf-8")
    with pytest.raises(SettingsError, match=rf"array\.json.*{advice}"):
        read_geometry(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SettingsError, match=r"absent\.json"):
        read_geometry(tmp_path / "absent.json")
