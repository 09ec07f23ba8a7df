"""The writer of long meetings, with its real model."""

import meetsum

TRANSCRIPT = """\
Nadia: First is the greenhouse heating. The old boiler has cut out three times this month.
Owen: I think we should just move the seedlings to the barn.
Nadia: The barn has no light, so no, we are not doing that. We will replace the boiler with a heat pump.
Owen: Agreed, a heat pump it is.
Nadia: Owen, can you get three quotes for it?
Owen: Yes, I'll get them by Friday.
Nadia: Good. The next meeting is on Tuesday at ten.
"""


def test_the_best_preset_minutes_a_decision_and_a_task_with_its_subject(tmp_path):
    source = tmp_path / "greenhouse.txt"
    source.write_text(TRANSCRIPT, encoding="utf-8")
    minutes = meetsum.summarize(source, meetsum.Settings(preset="best", writer="built-in", cache=False))
    (action,) = minutes.actions
    assert "quotes" in action.text and ("heat pump" in action.text or "boiler" in action.text)  # not "for it"
    assert "Friday" in action.due
    assert action.owner == "Owen"
    agreed = [decision.text for decision in minutes.decisions if decision.status == "agreed"]
    assert any("heat pump" in text for text in agreed)
    assert not any("barn" in text for text in agreed)
    assert "Tuesday" in minutes.next_meeting.text
