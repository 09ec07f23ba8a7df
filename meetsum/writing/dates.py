"""Turn a due date as spoken in English into a day. The whole phrase must be understood, or there is no day."""

import calendar
import re
from contextlib import suppress
from datetime import date, timedelta

_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_COUNTS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    " fifteen sixteen seventeen eighteen nineteen twenty"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
    " fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_NUMBERS = (
    {word: str(number) for number, word in enumerate(_COUNTS.split(), 1)}
    | {word: f"{number}th" for number, word in enumerate(_ORDINALS.split(), 1)}
    | {"thirty": "30", "thirtieth": "30th"}
)
FRIDAY = 4
MAX_MONTHS_AHEAD = 9  # further off, a date without a year is more likely one just past

_WEEKDAY = f"(?P<weekday>{'|'.join(_WEEKDAYS)})"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)"
_YEAR = r"(?: (?P<year>20\d\d))?"
_TIME_OF_DAY = re.compile(
    r"\b(?:(?:end|close) of (?:day|business|play)|eod|cob|1th thing|(?:this )?(?:morning|after ?noon|arvo|evening)"
    r"|tonight|night|noon|midday|midnight|(?:after )?lunch(?: ?time)?|dinner"
    r"|(?:at )?\d\d?(?:[: ]\d\d)? ?(?:[ap] ?m|o'clock)|at \d\d?(?:[: ]\d\d)?"
    rf"|\d\d?:\d\d|(?<=by )\d\d?(?= to(?:day|morrow)| on (?:{'|'.join(_WEEKDAYS)})))\b"
)
_FILLER = re.compile(
    r"\b(?:(?:no|not) later than|by|on|at|for|due|until|till|before|latest|later"
    r"|of|in|within|from now|time|sometime)\b"
)


def due_date(due: str, meeting_date: date) -> date | None:
    """Return the day that `due` names, or None if it is vague ("next week") or could be either of two."""
    spoken = _in_digits(_without_event(due.lower().replace("’", "'")))
    phrase = " ".join(_FILLER.sub("", _TIME_OF_DAY.sub("", spoken)).split())
    if not phrase:
        if re.search(r"(?<!this )\bmorning|1th thing", spoken):  # "in the morning" may be today's or tomorrow's
            return None
        return meeting_date if _TIME_OF_DAY.search(spoken) else None
    with suppress(ValueError, OverflowError):  # a day that the calendar lacks
        for read in (_by_distance, _by_weekday, _by_period, _by_calendar):
            if day := read(phrase, meeting_date):
                return day if day >= meeting_date else None
    return None


def _without_event(due: str) -> str:
    """Reduce "at Monday's huddle" and "before the audit on Friday" to their day."""
    day = "|".join([*_WEEKDAYS, "today", "tonight", "tomorrow"])
    if match := re.fullmatch(
        rf"(?:(?:at|by|for|before) )?(?:({day})'s(?: [a-z-]+){{1,2}}|the [a-z-]+ on ({day}))", due
    ):
        return match[1] or match[2]
    return due


def _in_digits(due: str) -> str:
    text = re.sub(r"(?<=\d)\.(?=\d\d ?[ap])", ":", due)
    text = re.sub(r"'s?(?!\w)|[,.!?]|(?<!\d)-|\bthe\b", " ", text)
    text = " ".join(_NUMBERS.get(word, word) for word in text.split())
    return re.sub(r"\b([23])0 (\d)(?!\d)", r"\1\2", text)


def _by_distance(phrase: str, today: date) -> date | None:
    if match := re.fullmatch(r"(?:end )?(today|tomorrow|day after tomorrow)", phrase):
        return today + timedelta(["today", "tomorrow", "day after tomorrow"].index(match[1]))
    if re.fullmatch(r"\d{4}-\d\d-\d\d", phrase):
        return date.fromisoformat(phrase)
    match = re.fullmatch(
        r"(?:next (?=\d))?(a|\d{1,3}) (day|week|fortnight|month)s?(?: (?:from )?(today|tomorrow))?", phrase
    )
    if not match:
        return {"24 hours": today + timedelta(1), "48 hours": today + timedelta(2)}.get(phrase)
    count, start = int(match[1].replace("a", "1")), today + timedelta(match[3] == "tomorrow")
    if match[2] == "month":
        end = _month_end(start, count)
        return end.replace(day=min(start.day, end.day))
    return start + timedelta(count * {"day": 1, "week": 7, "fortnight": 14}[match[2]])


def _by_weekday(phrase: str, today: date) -> date | None:
    if match := re.fullmatch(r"a week (?:from )?(\w+day)|(\w+day) week", phrase):
        first = _by_weekday(match[1] or match[2], today)
        return first and first + timedelta(7)
    match = re.fullmatch(
        rf"(?:end )?((?:this|next) week |this |(?:this )?coming |next )?{_WEEKDAY}( (?:this|next) week)?", phrase
    )
    if not match:
        return None
    which = (match[3] or match[1] or "").strip()
    ahead = _WEEKDAYS.index(match["weekday"]) - today.weekday()
    if which == "next week":
        return today + timedelta(ahead + 7)
    if which == "this week":
        return today + timedelta(ahead)
    if which == "next":  # said on a Tuesday, "next Friday" is 3 days off to some and 10 to others
        return today + timedelta(ahead + 7) if ahead <= 0 else None
    return today + timedelta(ahead % 7) if ahead else None  # today's own name is today, or a week on


def _by_period(phrase: str, today: date) -> date | None:
    if match := re.fullmatch(r"end (?:this |(next) )?week|this week|eow", phrase):
        friday = today + timedelta(FRIDAY - today.weekday() + 7 * bool(match[1]))
        return friday if today.weekday() <= FRIDAY else None
    if match := re.fullmatch(r"end (?:this |(next) )?month|this month|month end|eom", phrase):
        return _month_end(today, 1 if match[1] else 0)
    if re.fullmatch(r"end (?:this )?year|year end", phrase):
        return date(today.year, 12, 31)
    if match := re.fullmatch(f"end {_MONTH}", phrase):
        ahead = (_MONTHS.index(match["month"]) + 1 - today.month) % 12
        return _month_end(today, ahead) if ahead <= MAX_MONTHS_AHEAD else None
    return None


def _by_calendar(phrase: str, today: date) -> date | None:
    forms = (f"{_DAY}? {_MONTH}{_YEAR}", f"{_MONTH} {_DAY}?{_YEAR}", f"{_DAY}(?: (?P<which>this|next) month)?")
    matches = (re.fullmatch(f"(?:(?:this |next )?{_WEEKDAY} )?{form}", phrase) for form in forms)
    if not (match := next(filter(None, matches), None)):
        return None
    parts, number = match.groupdict(), int(match["day"])
    if parts.get("year"):
        day = date(int(parts["year"]), _MONTHS.index(parts["month"]) + 1, number)
    else:
        if parts.get("month"):
            ahead = (_MONTHS.index(parts["month"]) + 1 - today.month) % 12
        else:
            ahead = int(parts["which"] == "next" if parts["which"] else number <= today.day)
        day = _month_end(today, ahead).replace(day=number)
        if ahead > MAX_MONTHS_AHEAD or (number == today.day and not parts.get("month") and not parts["which"]):
            return None
    return day if parts["weekday"] in (None, _WEEKDAYS[day.weekday()]) else None


def _month_end(day: date, months_ahead: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months_ahead, 12)
    return date(year, month + 1, calendar.monthrange(year, month + 1)[1])
