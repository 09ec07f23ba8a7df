import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.errors import SettingsError
from meetsum.jobs import describe_job, scopes_of
from meetsum.jobs.library import folder_name, job_for
from meetsum.jobs.scope import is_excluded
from meetsum.remote import RemoteMeeting
from tests.standins.office import Office

INSTALLED = {name: Office(name) for name in ("zoom", "teams")}


def test_users_and_groups_go_to_their_own_platform():
    scopes = scopes_of(INSTALLED, [], ["zoom:ana", "teams:bo"], ["teams:Sales: East"])
    listed = [(scope.platform.name, scope.users, scope.groups) for scope in scopes]
    assert listed == [("zoom", ["ana"], []), ("teams", ["bo"], ["Sales: East"])]
    [zoom] = scopes_of(INSTALLED, ["zoom"], ["ana", "teams:bo"], [])
    zoom.resolve()
    assert zoom.ids == {"ana"} and not zoom.holds(RemoteMeeting(platform="teams", id="1", user="ana"))


@pytest.mark.parametrize(
    ("chosen", "users", "message"),
    [
        ([], [], "Say whose meetings"),
        (["zoom"], [" "], "Say whose zoom meetings"),
        (["zoom", "teams"], ["zoom:ana"], "Say whose teams meetings"),
        (["zoom", "teams"], ["ana"], "say which platform"),
        ([], ["zoom:ana", "tems:bo"], "say which platform"),
        (["webex"], ["ana"], "use one of zoom, teams"),
    ],
)
def test_an_empty_or_unclear_scope_is_refused(chosen, users, message):
    with pytest.raises(SettingsError, match=message):
        scopes_of(INSTALLED, chosen, users, [])


def test_a_pattern_is_part_of_the_title_an_id_or_a_meeting_number():
    meeting = RemoteMeeting(platform="z", id="a/B==", user="u", title="[HR]  Größe 1:1", details={"n": "81234567890"})
    matching = ["[hr]", "GRÖSSE", "hr*1:?", "] größe", "a/B==", "812 3456 7890"]
    assert [p for p in [*matching, "[HX]", "a/b==", "812", "", " "] if is_excluded(meeting, [p])] == matching


@given(st.text(max_size=300) | st.sampled_from(["../..", "CON", "a\x1b[2J\nb", "会" * 200]))
def test_any_title_gives_a_safe_folder_name_and_one_printable_line(title):
    job = job_for(RemoteMeeting(platform="zoom", id="1", user="u", title=title))
    assert re.fullmatch(r"[\w-]+", name := folder_name(job)) and len(name.encode()) < 120 and name.endswith(job.key)
    assert describe_job(job).isprintable()
