import pytest

from meetsum.errors import SettingsError
from meetsum.pipeline.skimming import read_length


@pytest.mark.parametrize("line_end", ["\n", "\r", "\r\n", "\x0b", "\x85", "\u2028"])
def test_an_error_that_quotes_a_line_end_is_still_one_line(line_end):
    with pytest.raises(SettingsError) as caught:
        read_length(f"3{line_end}%")
    assert str(caught.value) == "--length 3 %: give a time, such as 3m or 90s, or a share, such as 10%."
