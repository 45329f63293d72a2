"""Containers, re-saved forms, damage and limits."""

import gzip
import io
import json
import quopri
import tarfile

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from parsers import json_stream, limits
from parsers.errors import ParseError
from parsers.reader import read_source
from tests.parsers.agents import logs
from tests.parsers.exports import activity, card, claude, exchange, read, said, short_chatgpt, zipped
from tests.parsers.test_other_json import SHAPES

PROMPT = "Which wood, 木?\nFor a café."
FORMATS = {
    "chatgpt": json.dumps([short_chatgpt(prompt=PROMPT)], indent=1, ensure_ascii=False),
    "claude": json.dumps([claude(PROMPT, "Larch.")], indent=1, ensure_ascii=False),
    "takeout json": json.dumps([activity(f"Prompted {PROMPT}", "10:00", "<p>Larch.</p>")], indent=1),
    "takeout html": card("Prompted " + PROMPT.replace("\n", "<br>") + "<br>1 May 2026, 10:00:00 CET<br><p>Larch.</p>"),
    "lines": "".join(json.dumps({"role": role, "content": text}) + "\n" for role, text in exchange(PROMPT, "Larch.")),
    "page": f'<div data-message-author-role="user">{PROMPT}</div>\n'
    '<div data-message-author-role="assistant">Larch.</div>',
    "markdown": f"## You\n\n{PROMPT}\n\n## ChatGPT\n\nLarch.\n",
    **{
        name: json.dumps(SHAPES[name], indent=1).replace('"Which?"', json.dumps(PROMPT, ensure_ascii=False))
        for name in ("deepseek", "grok", "webui output", "sharegpt")
    },
    "ai studio": json.dumps(
        {"chunkedPrompt": {"chunks": [{"role": "user", "text": PROMPT}, {"role": "model", "text": "Larch."}]}}, indent=1
    ),
    "claude code": logs.lines(logs.claude(logs.user(PROMPT), logs.assistant("Larch."))),
    "codex": logs.lines(logs.codex(logs.prompt(PROMPT), {"type": "agent_message", "message": "Larch."})),
    "gemini cli": logs.lines(logs.gemini(logs.message("1", "user", PROMPT), logs.message("2", "gemini", "Larch."))),
    "aider": "# aider chat started at 2026-03-01 10:00:00\n\n#### Which wood, 木?  \n#### For a café.  \n\nLarch.\n",
}  # fmt: skip
FORMATS["single-file page"] = (
    'From: <Saved>\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n'
    f"Content-Transfer-Encoding: quoted-printable\n\n{quopri.encodestring(FORMATS['page'].encode()).decode()}\n--b--\n"
)


def tarred(data):
    buffer, member = io.BytesIO(), tarfile.TarInfo("Takeout/chat.txt")
    member.size = len(data)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


FORMS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "padded": lambda text: f"\n\n{text}\n\n",
    "mac zip": lambda text: zipped({"a/b/x.txt": text, "__MACOSX/a/b/._x.txt": b"\0\5", "a/.DS_Store": b"\0\0\0\1"}),
    "zip in zip": lambda text: zipped({"inner.zip": zipped({"renamed": text})}),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zstandard": lambda text: zstandard.compress(text.encode()),
    "tgz": lambda text: tarred(text.encode()),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", FORMATS)
def test_a_resaved_file_reads_the_same(name, form):
    warnings = []
    assert said(FORMS[form](FORMATS[name]), warnings) == exchange(PROMPT, "Larch.")
    [resaved], [original] = read(FORMS[form](FORMATS[name])), read(FORMATS[name])
    if name == "ai studio":  # its only title is the file's name
        resaved.title = original.title
    assert resaved == original
    assert not warnings


@pytest.mark.parametrize("around", ["```json\n{}\n```\n", "// saved on Monday\n{}"])
@pytest.mark.parametrize("name", ["chatgpt", "lines"])
def test_json_copied_with_a_fence_or_a_comment(name, around):
    assert read(around.format(FORMATS[name])) == read(FORMATS[name])


def test_shards_are_read_and_side_files_are_not(tmp_path):
    files = {
        "conversations-000.json": [short_chatgpt("a")],
        "conversations-001.json": [short_chatgpt("b")],
        "conversations (copy).json": [short_chatgpt("a")],
        "chat.html": f"<script>var jsonData = {json.dumps([short_chatgpt('viewer')])}",
        "user.json": [{"role": "user", "content": "a@example.com"}],
        "file-AbCdEfGh12345678-upload.md": FORMATS["markdown"],
        "export_manifest.json": {"files": ["conversations-000.json"]},
        "README.md": "How do I open this?\n\n## Question\n\nx\n\n## Answer\n\ny",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    warnings = []
    for conversations in (read(zipped(files), warnings), read_source(tmp_path, warnings.append)):
        assert [conversation.id for conversation in conversations] == ["a", "b"]
    assert not warnings


def test_a_broken_member_costs_only_itself():
    warnings = []
    export = zipped({"a.zip": zipped({"x": "y"})[:40], "b.json": '[{"title": "cut', "c.json": [short_chatgpt()]})
    assert len(read(export, warnings)) == 1
    assert [warning.split(" ", 3)[::2] for warning in warnings] == [["a.zip", "a"], ["b.json", "cut"]]


@pytest.mark.parametrize("joined", ["[{},{},{}]", "{}\n{}\n{}", '{{"conversations": [{},{},{}]}}'])
def test_damaged_json_costs_one_conversation(joined):
    records = [json.dumps(short_chatgpt(name)) for name in "abc"]
    records[1] = records[1].replace('"Larch."', '"Larch.')
    warnings = []
    assert [chat.id for chat in read(joined.format(*records), warnings)] == ["a", "c"]
    assert warnings == ["Skipped 1 damaged record."]


def test_a_cut_off_export_gives_what_is_whole_and_says_so():
    warnings = []
    assert [chat.id for chat in read(json.dumps([short_chatgpt("a"), short_chatgpt("b")])[:-50], warnings)] == ["a"]
    assert "cut off" in warnings[0]


@given(chunk=st.integers(1, 300), prompts=st.lists(st.text(min_size=1).map("a{}".format), min_size=1, max_size=4))
def test_where_the_buffer_ends_makes_no_difference(chunk, prompts):
    export = [{**short_chatgpt(str(n), prompt), "create_time": 1.5e9} for n, prompt in enumerate(prompts)]
    expected = read(export)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "_CHUNK", chunk)
        assert read(export) == expected


@pytest.mark.parametrize("wrapped", [False, True])
def test_the_first_conversation_comes_before_the_file_is_read(wrapped):
    export = [short_chatgpt(str(number), "x" * 50_000) for number in range(100)]
    stream = io.BytesIO(json.dumps({"conversations": export} if wrapped else export).encode())
    assert next(read_source(stream, print)).id == "0"
    assert stream.tell() < 2_000_000
    assert not stream.closed


def test_text_is_cleaned_and_the_loss_is_counted():
    warnings = []
    assert said([short_chatgpt(prompt="a\r\nb\ud83d")], warnings)[0] == ("user", "a\nb\ufffd")
    assert "1 character not valid in UTF-8" in warnings[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b" \n", "is empty"),
        (FORMATS["claude"][:80], "cut off"),
        ('{"a": 1 "b": [2, 3, 4, 5, 6, 7, 8, 9]}', "damaged JSON"),
        ({"name": "package"}, "not a chat"),
        ([{"name": "user", "value": 1}], "not a chat"),
        ([], "not a chat"),
        ({"format": "toffee/1"}, "toffee inject"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a chat"),
        (zipped({"a.txt": "hello"}), "holds no chats"),
        (zipped({}), "holds no chats"),
        (zipped({"c.json": [short_chatgpt()]})[:-30], "incomplete archive"),
        (gzip.compress(b"x" * 500)[:-9], "incomplete archive"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d": "e"})})})}), "nested over 3 deep"),
        ("<div>" * 3_000, "nested over 256 deep"),
        ("[" * 100_000, "nested too deeply"),
        ('{"a":' * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "data",
)
def test_bad_input_gets_one_line_with_its_cause(data, cause):
    with pytest.raises(ParseError, match=cause) as refusal:
        read(data)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("limit", "data", "cause"),
    [
        ("FREE_EXPANSION_BYTES", zipped({"conversations.json": b" " * 2_000_000}), "times its size"),
        ("FREE_EXPANSION_BYTES", gzip.compress(b" " * 2_000_000), "times its size"),
        ("FREE_EXPANSION_BYTES", zstandard.compress(b" " * 2_000_000), "times its size"),
        ("RECORD_CHARS", [short_chatgpt(prompt="x" * 2_000_000)], "the limit for one"),
        ("TEXT_CHARS", FORMATS["markdown"], "the limit for one chat"),
        ("TEXT_LINES", FORMATS["markdown"], "lines"),
        ("PAGE_TAGS", FORMATS["page"], "HTML tags"),
        ("FILES", zipped(dict.fromkeys("abcd", "")), "files"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "data",
)
def test_input_past_a_limit_is_refused(monkeypatch, limit, data, cause):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(ParseError, match=cause):
        read(data)


@given(name=st.sampled_from(list(FORMATS)), start=st.integers(0, 400), length=st.integers(0, 40), junk=st.binary())
def test_any_damage_gives_conversations_or_a_parse_error(name, start, length, junk):
    data = FORMATS[name].encode()
    try:
        conversations = read(data[:start] + junk + data[start + length :])
    except ParseError as error:
        assert "\n" not in str(error)
    else:
        assert all(b"\r" not in turn.content.encode() for chat in conversations for turn in chat.turns)
