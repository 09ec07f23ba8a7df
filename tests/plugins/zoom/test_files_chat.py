import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from meetsum_zoom.files import read

SECRET = "Larchmont made me an offer"
LAYOUTS = {
    "oldest": "{time}\t From {head} : {text}\n",
    "one line": "{time} From  {head} : {text}\n",
    "indented": "{time} From {head}:\n\t{text}\n\t\n",
    "dated": "2026-02-17 {time} From {head}:\n\t{text}\n\t\n",
}
reuses_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def chat(tmp_path):
    def parse(text, name="renamed.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read(tmp_path / name)

    return parse


def written(layout, *messages):
    indent = "\n\t" if "\n\t" in LAYOUTS[layout] else "\n"
    return "".join(
        LAYOUTS[layout].format(
            time=f"10:{n:02}:00",
            head=sender if layout == "oldest" and to == "Everyone" else f"{sender} to {to}",
            text=text.replace("\n", indent),
        )
        for n, (sender, to, text) in enumerate(messages)
    )


def said(part):
    return [(message.speaker, message.text) for message in part.chat]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "to", ["Ben(privately)", "Ben (DIRECT MESSAGE)", "Ben", "Ben (yksityinen)", "Everyone (Privately)", "All panelists"]
)
def test_only_messages_to_everyone_are_read(chat, layout, to):
    text = written(
        layout,
        ("Ana (Sales)", "Everyone", "See: https://example.com\nand this"),
        ("Ana", to, f"tell it to Everyone:\n{SECRET}\n\nBen: {SECRET}"),
        ("Team: Cy", "Everyone", "Thanks"),
    )
    part = chat(text)
    assert said(part) == [("Ana (Sales)", "See: https://example.com\nand this"), ("Team: Cy", "Thanks")]
    assert [message.start for message in part.chat] == [36000, 36120]
    assert part.is_time_of_day and "transcript" in part.alone and not part.notes


@pytest.mark.parametrize(
    ("public", "private"),
    [
        ("Von Ana an Alle", "Von Ana an Ben (Direktnachricht)"),
        ("De  Ana  à  Tout le monde", "De  Ana  à  Ben(Message direct)"),
        ("De Ana para Todos", "De Ana para Ben"),
        ("開始 Ana に 全員", "開始 Ana に Ben(ダイレクトメッセージ)"),
    ],
)
@pytest.mark.parametrize("separator", [" : ", ":\n\t"])
def test_translated_headers_are_read(chat, public, private, separator):
    assert said(chat(f"10:00:00 {private}{separator}{SECRET}\n10:00:09 {public}{separator}Hi\n")) == [("Ana", "Hi")]


@pytest.mark.parametrize(
    "text",
    [
        f"10:00:00 Lähettäjä Ana kohde Ben (yksityinen):\n\t{SECRET}\n",
        f"10:00:00  Lähettäjä Ana kohde Ben (yksityinen):\n\t{SECRET}\n",
        f"10:00:00\t Lähettäjä Ana kohde Ben (yksityinen) : {SECRET}\n",
        f"10:00:00 Lähettäjä Ana kohde Ben (yksityinen) : {SECRET}\n",
        f"Ana to You (direct message) 10:32 AM\n{SECRET}\n",
        f"From Ana to Me: (Privately) 10:32 AM\n{SECRET}\n",
        f"From Ana to Ben (Privately) : {SECRET}\n",
        f"[10:00] From Ana to Ben (Privately): {SECRET}\n",
        f"10:00:00 From Ana to Ben: {SECRET}\n",
        f"10:00:00 Fro\nto Ben (Privately) : {SECRET}\n",
        f"10:00:00 From Ana to?Direct Message) : {SECRET}\n",
        f"10:00:00 From Ana to Ben(Direct Mess {SECRET}\n",
        f"10:00:00 From Ana to\nBen (Privately):\n\t{SECRET}\n",
        f"00:00:10\tAna to Ben (Direct Message):\t{SECRET}\n",
        f"10:00:00 From {'Ana' * 300} to Ben (Privately) : {SECRET}\n",
    ],
)
def test_an_unfamiliar_chat_is_claimed_and_gives_nothing(chat, text):
    part = chat(text)
    assert part.alone and not part.chat and "Larchmont" not in repr(part)


def test_a_file_named_as_a_chat_is_claimed_whatever_it_holds(chat):
    for text in (f"Ana: {SECRET}", f"\0\0\0\x81\x8d Ana: {SECRET}", '{"a": 1}'):
        part = chat(text, "meeting_saved_chat.txt", "latin-1")
        assert part.notes and "Larchmont" not in repr(part)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("pasted_at", ["09:00:00", "15:00:00"])
def test_chat_pasted_into_a_private_message_stays_private(chat, layout, pasted_at):
    pasted = f"look\n{pasted_at} From Cy to Everyone : {SECRET}\n{SECRET}"
    assert said(chat(written(layout, ("Ana", "Ben (Privately)", pasted), ("Ben", "Everyone", "Hi")))) == [("Ben", "Hi")]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        ('Replying to "Larchmont made me an..."\n\nWell done', "Well done"),
        (f'Replying to "{SECRET}":\nWell done', "Well done"),
        ('Replying to "He said "go"\nLarchm..."\n\nWell done', "Well done"),
        ("Replying to Larchmont made me an...\n\nWell done", "Well done"),
        ("Antwort auf „Larchmont made me...“\nWell done", "Well done"),
        ("「Larchmont made me an...」への返信\nWell done", "Well done"),
        ('Replying to "Larchmont ma', None),
        ('Reacted to "Larchmont made me an..." with 👍', None),
        ('A réagi à Larchmont made me an... avec "👍"', None),
        ('Ha reaccionado a "Larchmont made me..." con ❤️', None),
        ('Removed a 👍 reaction from "Larchmont made me an..."', None),
        ("Svar på Larchmont made me an...\n\nWell done", None),
        ("This message has been deleted", None),
        ('I prefer "plan B" myself', 'I prefer "plan B" myself'),
        ("Replying to the client is my job", "Replying to the client is my job"),
    ],
)
def test_replies_keep_their_own_words_and_reactions_go(chat, layout, answer, kept):
    private = [("Ana", "Ben (Privately)", text) for text in (SECRET, 'He said "go"\nLarchmont it is')]
    part = chat(written(layout, *private, ("Ben", "Everyone", answer)))
    assert said(part) == ([("Ben", kept)] if kept else [])


def test_cloud_chat_is_on_the_recordings_clock(chat):
    part = chat(
        "00:00:19\tDoor (Pim):\tTimes:\n10:30:00 keys\r\n"
        "00:00:20\tFireflies.ai Notetaker:\tI am taking notes\r\n13:00:00\tana:\t👍\r\n"
    )
    assert said(part) == [("Door (Pim)", "Times:\n10:30:00 keys"), ("ana", "👍")]
    assert [message.start for message in part.chat] == [19, 46800] and not part.is_time_of_day


@pytest.mark.parametrize("to", ["to", "To", "an", "à", "zu", "til", "pour", "tot", "->", "إلى"])
@pytest.mark.parametrize("marker", ["", " (yksityisesti)"])
@pytest.mark.parametrize("line", ["00:00:10\t{}:\t{}\n", "11:00:10\t From {} : {}\n", "11:00:10\t Von {} : {}\n"])
def test_any_word_for_to_between_two_names_is_private(chat, line, to, marker):
    if (to, marker) == ("To", "") and "Von" in line:
        to = "An"
    assert said(chat(line.format("Cy", "Hi") + line.format(f"Ben {to} Ana{marker}", SECRET))) == [("Cy", "Hi")]


@pytest.mark.parametrize("name", ["Ana Ruiz (she/her)", "Minh To", "Maria do Carmo (Sales)", "Nguyen Van An (HR)"])
def test_the_small_words_of_a_name_address_nobody(chat, name):
    assert said(chat(written("oldest", (name, "Everyone", "Hi")))) == [(name, "Hi")]


@pytest.mark.parametrize(
    "line", ["10:30:00 Budget: review", "Use the repo (private): https://example.com", "From Monday to Friday we open:"]
)
def test_indented_lines_that_look_like_headers_are_kept(chat, line):
    text = f"Agenda\n{line}\nlast"
    assert said(chat(written("indented", ("Ben", "Everyone", text)))) == [("Ben", text)]


def test_a_short_or_later_private_message_is_not_taken_to_be_quoted(chat):
    text = 'Press "OK" and then "restart the router" twice'
    messages = [("Ana", "Ben", "ok"), ("Ben", "Everyone", text), ("Ana", "Ben", "restart the router")]
    assert said(chat(written("indented", *messages, ("Cy", "Everyone", text)))) == [("Ben", text)]


def test_public_messages_a_second_out_of_order_are_kept(chat):
    text = f"11:00:10 From A to B : {SECRET}\n11:00:20 From B to Everyone : one\n11:00:19 From C to Everyone : two\n"
    assert said(chat(text)) == [("B", "one"), ("C", "two")]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("to", ["Ben to Everyone", "Ben To Everyone"])
def test_a_recipient_whose_name_ends_in_to_everyone_is_one_person(chat, layout, to):
    text = written(layout, ("Ana", to, SECRET), ("Minh To", "Everyone", "Hi"))
    assert said(chat(text)) == [("Minh To", "Hi")]


@pytest.mark.parametrize(("to", "is_read"), [("Ben (direct message)", True), ("Ben", False)])
def test_a_sender_with_to_in_their_name_is_read_where_private_messages_are_marked(chat, to, is_read):
    text = written("indented", ("Door to Door", "Everyone", "Hi"), ("Ana", to, SECRET))
    assert said(chat(text)) == [("Door to Door", "Hi")] * is_read


@pytest.mark.parametrize("layout", ["oldest", "one line"])
def test_private_words_below_a_pasted_header_that_fits_in_time_are_not_read(chat, layout):
    pasted = f"look\n10:00:20 From Cy to Everyone : one\n10:00:30 From Cy to Everyone : two\n{SECRET}"
    part = chat(written(layout, ("Ana", "Ben (Privately)", pasted), ("Ben", "Everyone", "Hi\u2028all")))
    assert said(part) == [("Cy", "one"), ("Cy", "two […]"), ("Ben", "Hi\nall")]


@pytest.mark.parametrize("head", ["Ana Ruiz Ben", "Ana Ruiz Til Ben (yksityinen)", "Ben Ana Ruiz", "Ben Van Dora"])
def test_a_header_that_lost_its_to_is_known_by_a_name_in_it(chat, head):
    messages = [(head, "Everyone", SECRET), ("Ana Ruiz", "Everyone", "Hi"), ("Eve", "Dora (Privately)", SECRET)]
    assert said(chat(written("oldest", *messages))) == [("Ana Ruiz", "Hi")]


@pytest.mark.parametrize("name", ["renamed.txt", "meeting_saved_chat.txt"])
@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("words", ["Ça va?", "はい 👍"])
def test_a_bad_byte_spoils_one_letter_of_a_chat(tmp_path, name, start, words):
    text = written("indented", ("Zoë", "Everyone", words), ("Zoë", "Ben", SECRET), ("Ben", "Everyone", "a ~ b"))
    (tmp_path / name).write_bytes(start + text.encode().replace(b"~", b"\xff"))
    assert said(read(tmp_path / name)) == [("Zoë", words), ("Ben", "a ÿ b")]


def test_a_dated_chat_runs_past_midnight(chat):
    part = chat("2026-02-17 23:59:59 From A to Everyone:\n\tx\n\tB:👍\n2026-02-18 00:00:01 From B to Everyone:\n\ty\n")
    assert [(message.start, message.text) for message in part.chat] == [(86399, "x"), (86401, "y")]
    assert str(part.date) == "2026-02-17"


def test_real_chats_lose_only_reactions(data):
    parts = [read(path) for path in sorted(data.glob("zoom-calls/*/chat.txt"))]
    assert [len(part.chat) for part in parts] == [67, 208, 256]
    assert not any(word in message.text for part in parts for message in part.chat for word in ("Reacted", '..."\n'))


names = st.sampled_from(["Ana", "Zoë O'Neil", "ben (he/him)", "Luis | Besu", "Van An", "李雷"])
words = st.lists(st.sampled_from(["plan", "to", "From", "é", "9:30", "note:", "(ok)", "\n-"]), max_size=8).map(
    lambda parts: " ".join(["so", *parts]).replace(" \n", "\n")
)
private_to = st.sampled_from(["Ben (Privately)", "Ben(direct message)", "Ben", "Ben  (PRIVAT)"])


@reuses_folder
@given(
    st.sampled_from(list(LAYOUTS)),
    st.lists(st.tuples(names, st.just("Everyone") | private_to, words), min_size=1, max_size=12),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_public_messages_come_back_as_written(chat, layout, messages, line_end, encoding):
    part = chat(written(layout, *messages).replace("\n", line_end), encoding=encoding)
    expected, is_whole = [], True
    for sender, to, text in messages:
        if to == "Everyone":
            expected.append((sender, text if is_whole else re.sub(r"(?s)\n.*", " […]", text)))
        is_whole &= to == "Everyone" or layout in ("indented", "dated")
    assert said(part) == expected


@settings(reuses_folder, max_examples=400)
@given(st.sampled_from(list(LAYOUTS)), st.integers(-2, 60), st.integers(0, 10), st.sampled_from(["", "?", "\n", ":"]))
def test_damage_to_a_header_shows_nothing_private(chat, layout, place, length, filler):
    before = written(layout, ("Ana", "Everyone", "Hello"))
    text = written(layout, ("Ana", "Everyone", "Hello"), ("Ana Silva", "Ben Okoro (Privately)", f"{SECRET}\n{SECRET}"))
    first = len(before) + place
    part = chat(text[:first] + filler + text[first + length :])
    assert part is not None and "offer" not in repr(part)
