from datetime import UTC, datetime

import pytest

from parsers.errors import ParseError
from parsers.pages.dates import is_date, read_date
from tests.parsers.exports import activity, card, exchange, read, said


def prompts(data):
    return [[turn.content for turn in chat.turns if turn.role == "user"] for chat in read(data)]


def test_the_log_is_regrouped_by_pauses():
    log = [
        activity("Prompted Later", "15:00"),
        activity("Gave feedback: Good", "10:06"),
        activity("Prompted Two", "10:05", "<p>b</p>"),
        activity("Searched for sheds", "10:01", header="Search"),
        activity("Prompted One", "10:00", "<p>a</p>"),
    ]
    assert prompts(log) == [["One", "Two"], ["Later"]]


def test_thread_links_win_over_times():
    def linked(title, time, thread):
        return activity(f"Prompted {title}", time, details=[{"url": f"https://gemini.google.com/app/{thread}"}])

    log = [linked("Again", "20:00", "aa"), linked("Other", "10:01", "bb"), linked("One", "10:00", "aa")]
    assert prompts(log) == [["One", "Again"], ["Other"]]
    assert [chat.id for chat in read(log)] == ["aa", "bb"]


@pytest.mark.parametrize(
    "wording", ["Hiciste la petición: {}", "Requête\xa0: {}", "Запрос {}", "已提示：{}", "{} 입력함"]
)
def test_the_wording_of_any_language_is_learned(wording):
    log = [activity(wording.format(text), "10:00", "<p>a</p>", "Gemini-x") for text in ("three", "2: two", "one")]
    log[:0] = [
        activity(wording.format("four"), "10:02", header="Gemini-x"),
        activity("Otro uso", "10:01", header="Gemini-x"),
    ]
    assert prompts(log) == [["one", "2: two", "three", "four"]]


def test_a_canvas_record_joins_the_answer():
    log = [
        activity("Created Gemini Canvas titled Plan", "10:01", subtitles=[{"name": "Step one"}]),
        activity("Prompted Plan it", "10:00", "<p>Done</p>"),
    ]
    assert said(log) == exchange("Plan it", 'Done\n\n```text title="Plan"\nStep one\n```')


def test_a_card_keeps_its_prompt_apart_from_files_and_date():
    body = (
        "Invite&nbsp;Is this &lt;late&gt;?<br>1 Jan 2025, 10:00:00 CET<br>1 fichier joint.<br>"
        '-&nbsp; <a href="log-1f.txt">log.txt</a><br>3 mars 2026, 09:00:00 CET<br><p>No, <code>a_b</code>.</p>'
    )
    page = f"<html><style>{'a{b:c}' * 30_000}</style>{card(body, 'Applications Gemini')}"
    assert said(page) == exchange("Is this <late>?\n1 Jan 2025, 10:00:00 CET", "No, `a_b`.")
    assert read(page)[0].turns[0].files == ["log.txt"]


def test_unreadable_months_keep_the_files_order():
    days = (("c", 9), ("b", 2), ("a", 2))
    page = "".join(card(f"Prompted {text}<br>{day} Xyz 2026, 10:00:00<br><p>x</p>") for text, day in days)
    assert prompts(page) == [["a", "b"], ["c"]]


def test_another_products_log_says_what_to_export():
    with pytest.raises(ParseError, match="My Activity and then Gemini Apps"):
        read(card("Searched for sheds", "Search"))


@pytest.mark.parametrize(
    "written",
    [
        "Sep 5, 2026, 7:08:02\u202fPM CEST",
        "5 Sept 2026, 18:08:02 GMT+01:00",
        "05.09.2026, 19:08:02 MESZ",
        "9/5/2026, 1:08:02 PM EDT",
        "5 de set. de 2026, 14:08:02 BRT",
        "5 сент. 2026 г., 20:08:02 MSK",
        "5 wrz 2026, 19:08:02 CEST",
        "5. sep. 2026, 19.08.02 CEST",
        "2026/09/06 2:08:02 JST",
        "2026年9月5日 下午5:08:02 UTC",
        "2026. 9. 6. 오전 2:08:02 KST",
        "5 thg 9, 2026, 17:08:02 UTC",
        "17:08:02 UTC 5 thg 9, 2026",
    ],
)
def test_dates_in_many_languages(written):
    assert is_date(written)
    assert read_date(written)[0] == datetime(2026, 9, 5, 17, 8, 2, tzinfo=UTC).timestamp()


def test_ai_studio():
    chunks = [
        {"role": "user", "driveImage": {"id": "x"}},
        {"role": "user", "text": "Count them"},
        {"role": "model", "text": "hm", "isThought": True},
        {"role": "model", "executableCode": {"language": "PYTHON", "code": "len(x)"}},
        {"role": "model", "text": "Four.", "parts": [{"text": "Fo"}, {"text": "ur."}]},
    ]
    prompt = {"systemInstruction": {"text": "Be brief."}, "chunkedPrompt": {"chunks": chunks}}
    assert said(prompt) == exchange("Count them", "```python\nlen(x)\n```\n\nFour.")
    assert (read(prompt)[0].instructions, read(prompt)[0].turns[0].files) == (["Be brief."], ["image"])


@pytest.mark.parametrize("prefix", ["Live Prompt ", "Added chat from link: "])
def test_other_ways_to_prompt(prefix):
    assert said([activity(f"{prefix}Which?", "10:00", "<p>Larch.</p>")]) == exchange("Which?", "Larch.")


@pytest.mark.parametrize("canvas_time", ["10:01:00", "09:59:58"])
def test_a_canvas_card_joins_its_prompt(canvas_time):
    canvas = card(f"Created Gemini Canvas titled Cuts<br>Two boards<br>of larch<br>1 May 2026, {canvas_time} CET<br>")
    link = "https://gemini.google.com/app/a1"
    prompt = card("Prompted Use Gemini Canvas<br>1 May 2026, 10:00:00 CET<br><p>Done.</p>", caption=link)
    assert said(canvas + prompt) == exchange(
        "Use Gemini Canvas", 'Done.\n\n```text title="Cuts"\nTwo boards\nof larch\n```'
    )
