import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from meetsum.errors import InputError, NotNow, ServiceError, Uncertain
from meetsum.jobs import Delivery, Library, Scope, Sync, library, recent_days
from tests.standins.office import Office, summarize, until


@pytest.fixture
def office():
    return Office()


@pytest.fixture
def sync(office, tmp_path):
    def run(users=("ana",), wait_s=0, **options):
        return Sync(tmp_path, [Scope(office, users)], summarize=summarize, **options).run(recent_days(), wait_s)

    return run


def everything_in(folder):
    return b"".join(path.name.encode() + (path.read_bytes() if path.is_file() else b"") for path in folder.rglob("*"))


def states(report):
    return {job.payload.get("destination", job.payload["meeting"]["id"]): job.state for job in report.unfinished}


def test_each_listed_users_meeting_is_written_once_and_goes_to_the_organiser_as_a_draft(office, sync, tmp_path):
    meeting, letters = office.add("1", "Budget: Q1/Q2"), []
    office.add("2", "Appraisal of Bo"), office.add("3", user="eve")
    for _ in range(2):
        sync(delivery=Delivery({"mail": letters.append}), excluded=["appraisal"])
    [letter] = letters
    assert (office.downloads, letter.recipients, letter.is_draft) == (["1"], ("ana@example.org",), True)
    assert (letter.minutes.title, letter.minutes.date) == (meeting.title, meeting.start.astimezone().date())
    assert letter.minutes.notes == ("cache=False attention=False",)
    assert list(letter.files) == list(tmp_path.glob("*_Budget-Q1-Q2_*/minutes.md"))
    assert b"Appraisal" not in everything_in(tmp_path)


def test_minutes_for_others_are_no_draft_and_name_each_address_once(office, sync):
    office.add("1")
    sync(delivery=Delivery({"mail": (letters := []).append}, ["invitees", "organiser", "BO@example.org"]))
    assert [address.lower() for address in letters[0].recipients] == ["bo@example.org", "ana@example.org"]
    assert not letters[0].is_draft


@pytest.mark.parametrize("fault", [ServiceError("No role."), NotNow("Busy.", 0.5)])
@pytest.mark.parametrize(
    ("first", "later", "expected"),
    [
        ("organiser", "all@example.org", (("ana@example.org",), True)),
        ("cy@example.org", "organiser", (("cy@example.org",), False)),
    ],
)
def test_a_letter_keeps_the_recipients_it_was_queued_with(office, sync, tmp_path, fault, first, later, expected):
    def refuse(_):
        raise fault

    office.add("1")
    sync(delivery=Delivery({"mail": refuse}, [first]))
    Library(tmp_path).retry()
    sync(delivery=Delivery({"mail": (letters := []).append}, [later]), wait_s=5)
    assert [(letter.recipients, letter.is_draft) for letter in letters] == [expected]


def test_a_silent_a_crashing_and_a_refused_meeting_fail_once_and_stop_no_other(office, sync, tmp_path):
    for id, words in {"silent": "", "crash": "crash", "refused": "Hi.", "fine": "Hi."}.items():
        office.add(id, words=words)
    office.faults["refused"] = [ServiceError("No scope.")]
    assert sync().counts["summarised"] == 1
    assert states(sync()) == dict.fromkeys(["silent", "crash", "refused"], "failed")
    assert len(office.downloads) == 4
    assert Library(tmp_path).retry(["refused"]) == 1
    assert set(states(sync())) == {"silent", "crash"}


def test_a_short_wait_is_sat_out_and_a_long_one_is_kept_for_a_later_run(office, sync):
    office.add("soon"), office.add("later")
    office.faults = {"soon": [NotNow("Soon.", 0.2)], "later": [NotNow("Later.", 3600)]}
    [waiting] = sync(wait_s=5).unfinished
    assert (waiting.note, waiting.not_before) == ("Later.", pytest.approx(time.time() + 3600, abs=60))
    sync()
    assert office.downloads == ["soon", "later", "soon"]


def test_each_destination_has_its_own_outcome_and_only_a_sure_miss_is_repeated(office, sync, tmp_path):
    def sender(name, *faults):
        def send(_):
            sent.append((name, Library(tmp_path).queue.jobs("sending")[0].payload["destination"]))
            if left:
                raise left.pop()

        left = list(faults)
        return send

    office.add("1")
    faults = {"busy": NotNow("", 0.1), "cut": Uncertain(""), "bug": KeyError("https://hook"), "no": ServiceError("")}
    sent, delivery = [], Delivery({name: sender(name, fault) for name, fault in faults.items()})
    sync(delivery=delivery, wait_s=5)
    assert states(sync(delivery=delivery)) == {"cut": "uncertain", "bug": "uncertain", "no": "failed"}
    assert sorted(sent) == [(name, name) for name in ("bug", "busy", "busy", "cut", "no")]
    assert b"//hook" not in everything_in(tmp_path)
    assert (Library(tmp_path).retry(), Library(tmp_path).retry(uncertain=True)) == (1, 2)


def test_a_command_leaves_alone_the_waiting_meetings_of_other_users(office, sync, tmp_path):
    Library(tmp_path, create=True).queue.add([library.job_for(office.add("1", user="eve"))])
    assert (sync().unfinished, office.downloads) == ([], [])


def test_pieces_of_one_meeting_are_written_once(office, sync):
    office.add("first"), office.add("last")
    office.describe = lambda _: office.meetings["last"]
    assert (sync().counts["summarised"], office.downloads) == (1, ["last"])


def test_a_user_who_cannot_be_listed_stops_no_other(office, sync):
    def list_meetings(user, *days):
        if user == "abe":
            raise ServiceError("No policy.")
        return Office.list_meetings(office, user, *days)

    office.add("1")
    office.list_meetings = list_meetings
    report = sync(users=["abe", "ana"])
    assert (report.counts["summarised"], [user for user, _ in report.unlisted]) == (1, ["abe"])


def test_erased_and_expired_meetings_leave_nothing_and_are_not_fetched_again(office, sync, tmp_path):
    for id, days_ago in {"by-id": 1, "by-folder": 1, "expired": 5, "kept": 1}.items():
        office.add(id, f"title {id}", f"words {id}", days_ago=days_ago)
    sync(delivery=Delivery({"mail": print}))
    shelf = Library(tmp_path)
    with pytest.raises(InputError, match="typo: no such meeting"):
        shelf.find(["kept", "typo"])
    assert shelf.erase(shelf.find(["by-id", str(next(tmp_path.glob("*by-folder*")))])) == []
    office.add("too-old", days_ago=6)
    assert sync(retain_days=3).counts["erased"] == 1
    del office.meetings["too-old"]
    sync()
    assert [id for id in office.meetings if id.encode() in everything_in(tmp_path)] == ["kept"]
    assert len(office.downloads) == 4


def test_erasing_stops_the_models_at_work_on_the_meeting(office, sync, tmp_path):
    office.add("1", "Merger", "hang")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(sync)
        until(lambda: list(tmp_path.rglob("hanging")))
        assert Library(tmp_path).erase(Library(tmp_path).find(["1"])) == []
    assert running.result().unfinished == []
    assert b"Merger" not in everything_in(tmp_path) and not list(tmp_path.rglob("words.txt"))


def test_a_download_that_outlasts_its_erasure_is_removed_and_nothing_is_sent(office, sync, tmp_path, monkeypatch):
    monkeypatch.setattr(library, "LET_GO_S", 0)
    key, busy, letters = library.key_of(office.add("1", "Merger", "Merger")), [], []
    office.faults["1"] = [lambda: busy.extend(Library(tmp_path).erase([key]))]
    sync(delivery=Delivery({"mail": letters.append}))
    assert (busy, letters) == ([key], []) and b"Merger" not in everything_in(tmp_path)


def test_an_interrupted_erasure_is_finished_by_the_next_run(office, sync, tmp_path):
    key = library.key_of(office.add("1", "Merger"))
    sync()
    Library(tmp_path).queue.erase([key])
    sync()
    assert b"Merger" not in everything_in(tmp_path)


def announce(folder, meeting):
    """Queue it as a webhook does, which names one piece alone."""
    Library(folder, create=True).queue.add([library.job_for(replace(meeting, aliases=(), title=""))])


def preview(office, folder, **options):
    lines = Sync(folder, [Scope(office, ["ana"])], **options).preview(recent_days())
    return [(line[:10].strip(), line.split()[-1]) for line in lines]


def test_a_late_piece_completes_the_minutes_and_is_sent_unasked_only_where_nothing_has_arrived(office, sync, tmp_path):
    def send(letter):
        if is_down:
            raise NotNow("Down.", 3600)
        posts.append(letter)

    def said(letters):
        return [letter.minutes.turns[0].text for letter in letters]

    mails, posts, is_down = [], [], True
    delivery = Delivery({"mail": mails.append, "channel": send})
    office.add("1", words="Some.")
    sync(delivery=delivery)
    is_down = False
    for earlier, later, words in (("1", "2", "More."), ("2", "3", "All.")):
        office.restart(earlier, later)
        office.words[later] = words
        report = sync(delivery=delivery)
    [minutes] = tmp_path.glob("*/minutes.json")
    assert b"All." in minutes.read_bytes()
    assert (said(mails), said(posts)) == (["Some."], ["More."])
    assert [(job.state, "held back" in job.note) for job in report.unfinished] == [("failed", True)] * 2
    Library(tmp_path).retry()
    assert sync(delivery=delivery).unfinished == []
    assert (said(mails), said(posts)) == (["Some.", "All."], ["More.", "All."])


@pytest.mark.parametrize("name", ["piece-1", "piece-2", "piece-3"])
def test_erasing_any_id_of_a_meeting_removes_all_of_it(office, sync, tmp_path, name):
    office.add("piece-1", "Merger", "Merger")
    sync()
    office.restart("piece-1", "piece-2"), office.restart("piece-2", "piece-3")
    sync()
    assert len(list(tmp_path.glob("*Merger*"))) == 1
    Library(tmp_path).erase(Library(tmp_path).find([name]))
    assert b"Merger" not in everything_in(tmp_path) and b"piece-" not in everything_in(tmp_path)
    sync()
    assert office.downloads == ["piece-1", "piece-3"]


@pytest.mark.parametrize("is_announced", [False, True])
def test_an_erased_meeting_is_not_fetched_under_a_new_id(office, sync, tmp_path, is_announced):
    announce(tmp_path, office.add("1", "Merger"))
    Library(tmp_path).erase(Library(tmp_path).find(["1"]))
    longer = office.restart("1", "2")
    assert preview(office, tmp_path) == [("erased", library.key_of(longer))]
    if is_announced:
        announce(tmp_path, longer)
        office.list_meetings = lambda *_: []
    assert (sync().unfinished, office.downloads, Library(tmp_path).jobs()) == ([], [], [])
    assert b"Merger" not in everything_in(tmp_path)


def test_erasing_a_piece_that_was_only_announced_reaches_the_rest_at_the_next_listing(office, sync, tmp_path):
    office.add("1", "Merger")
    sync()
    announce(tmp_path, office.restart("1", "2"))
    Library(tmp_path).erase(Library(tmp_path).find(["2"]))
    sync()
    assert office.downloads == ["1"] and b"Merger" not in everything_in(tmp_path)


@pytest.mark.parametrize("by_key", [False, True])
def test_an_exclusion_holds_when_the_meeting_gets_a_new_id(office, sync, tmp_path, by_key):
    first = office.add("piece-1")
    excluded = [library.key_of(first) if by_key else first.id]
    announce(tmp_path, office.restart("piece-1", "piece-2"))
    assert [label for label, _ in preview(office, tmp_path, excluded=excluded)] == ["excluded"]
    assert (sync(excluded=excluded).unfinished, office.downloads) == ([], [])
    announce(tmp_path, office.meetings["piece-2"])
    office.list_meetings = lambda *_: []
    assert (sync(excluded=excluded).unfinished, office.downloads) == ([], [])


def test_excluding_the_new_id_holds_back_a_letter_queued_under_the_old(office, sync, tmp_path):
    def refuse(_):
        raise ServiceError("No role.")

    office.add("piece-1")
    sync(delivery=Delivery({"mail": refuse}))
    office.restart("piece-1", "piece-2")
    assert Library(tmp_path).retry() == 1
    sync(delivery=Delivery({"mail": (letters := []).append}), excluded=["piece-2"])
    assert letters == []


def test_a_dry_run_names_all_that_retention_would_erase_and_erases_nothing(office, sync, tmp_path):
    office.add("1", "Old", days_ago=5), office.add("2", "Fresh"), office.add("3", "Hers", user="eve", days_ago=5)
    sync(users=["ana", "eve"])
    before = everything_in(tmp_path)
    assert preview(office, tmp_path, retain_days=2) == [("to erase", "Old"), ("to erase", "Hers"), ("done", "Fresh")]
    assert everything_in(tmp_path) == before
    assert sync(retain_days=2).counts["erased"] == 2
