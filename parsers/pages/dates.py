"""The dates on Takeout's cards, which are written in the account's language."""

import re
import unicodedata
from datetime import UTC, datetime

_CLOCK = re.compile(r"(?<![\d.:])(\d{1,2})([:.])(\d\d)\2(\d\d)(?![\d])")
_YEAR = re.compile(r"(?<!\d)(?:20|25)\d\d(?!\d)")
_OFFSET = re.compile(r"(?:GMT|UTC)([+−-])(\d{1,2})(?::?(\d\d))?")
_AFTERNOON = re.compile(r"(?<![a-z])(?:p\.?\s?m|ch|ös|μ\.μ|م)(?!\w)|午後|下午|晚上|오후")
_MORNING = re.compile(r"(?<![a-z])(?:a\.?\s?m|sa|öö|π\.μ|ص)(?!\w)|午前|上午|凌晨|오전")
_BUDDHIST_ERA = 543
# Names that mean one offset everywhere. Other times are taken as UTC, which keeps their order and their gaps.
_ZONE_HOURS = {
    "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9, "WIB": 7, "BRT": -3,
    "EST": -5, "EDT": -4, "MDT": -6, "PDT": -7, "PST": -8, "AEST": 10, "AEDT": 11,
}  # fmt: skip
_MONTH_STARTS = (
    "jan ene gen sty led oca ian янв січ ιαν tammi يناير ינו जन ม.ค",
    "feb fév fev lut úno şub фев лют φεβ helmi فبراير פבר फ़र ก.พ",
    "mar mär már mrt maa bře мар бер μαρ مارس מרץ मार्च มี.ค",
    "apr avr abr ápr kwi dub nis апр кві απρ huhti أبريل אפר अप्रैल เม.ย",
    "may mai mag mei maj máj kvě мая май тра μαΐ touko مايو מאי मई พ.ค",
    "jun juin giu jún cze čvn haz iun июн чер ιουν kesä يونيو יונ जून มิ.ย",
    "jul juil lug júl lip čvc tem iul июл лип ιουλ heinä يوليو יול जुल ก.ค",
    "aug aoû ago agu agt sie srp ağu авг сер αυγ elo أغسطس אוג अग ส.ค",
    "sep set sze wrz zář eyl сен вер σεπ syys سبتمبر ספט सित ก.ย",
    "oct okt ott out paź říj eki окт жов οκτ loka أكتوبر אוק अक्तू ต.ค",
    "nov lis kas ноя лис νοε marras نوفمبر נוב नव พ.ย",
    "dec déc dez dic des gru pro ara дек гру δεκ joulu ديسمبر דצמ दिस ธ.ค",
)
_MONTHS = {start: number for number, starts in enumerate(_MONTH_STARTS, 1) for start in starts.split()}
_MONTH = re.compile(rf"(?<!\w)ב?({'|'.join(map(re.escape, sorted(_MONTHS, key=len, reverse=True)))})")


def is_date(line: str) -> bool:
    return len(line) < 70 and bool(_CLOCK.search(line) and _YEAR.search(line))


def read_date(line: str) -> tuple[float | None, str]:
    """Seconds since the epoch, if the month can be read, and the day as it is written."""
    line = unicodedata.normalize("NFKC", line)
    clocks = list(_CLOCK.finditer(line))
    if not clocks:
        return None, ""
    clock, lower = clocks[-1], line.lower()
    day = line[: clock.start()] or line[clock.end() :].strip().partition(" ")[2]  # in Vietnamese it follows the zone
    day = _MORNING.sub("", _AFTERNOON.sub("", day.lower())).strip()
    twelve_hours = bool(_AFTERNOON.search(lower) or _MORNING.search(lower))
    hour = int(clock[1]) % 12 + 12 * bool(_AFTERNOON.search(lower)) if twelve_hours else int(clock[1])
    try:
        year, month, number = _calendar_day(day, month_first=line[clock.end() :].lstrip().startswith(("AM", "PM")))
        moment = datetime(year, month, number, hour, int(clock[3]), int(clock[4]), tzinfo=UTC)
    except (ValueError, OverflowError):
        return None, day
    if offset := _OFFSET.search(line):
        ahead = (int(offset[2]) * 3600 + int(offset[3] or 0) * 60) * (1 if offset[1] == "+" else -1)
    else:
        ahead = sum(_ZONE_HOURS.get(word, 0) for word in line.split()) * 3600
    return moment.timestamp() - ahead, day


def _calendar_day(text: str, month_first: bool) -> tuple[int, int, int]:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if len(numbers) == 2 and (name := _MONTH.search(text)):
        (day, year), month = sorted(numbers), _MONTHS[name[1]]
    elif numbers and numbers[0] > 31:
        year, month, day = numbers
    else:
        day, month, year = numbers
        if month > 12 or (month_first and day <= 12):
            day, month = month, day
    return year - _BUDDHIST_ERA * (year > 2500), month, day
