"""Small exports of each platform, and a short way to read them."""

import io
import json
import zipfile

from parsers.reader import read_source


def as_bytes(data):
    return data if isinstance(data, bytes) else (data if isinstance(data, str) else json.dumps(data)).encode()


def read(data, warnings=None):
    return list(read_source(io.BytesIO(as_bytes(data)), (warnings if warnings is not None else []).append))


def said(data, warnings=None):
    """The roles and words of the only conversation."""
    (conversation,) = read(data, warnings)
    return [(turn.role, turn.content) for turn in conversation.turns]


def exchange(*texts):
    return [("assistant" if number % 2 else "user", text) for number, text in enumerate(texts)]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, as_bytes(data))
    return buffer.getvalue()


def message(role, *parts, kind="text", **fields):
    return {"author": {"role": role}, "content": {"content_type": kind, "parts": list(parts)}, **fields}


def chatgpt(*messages, id="c1", title="Sheds"):
    mapping = {"0": {"message": None, "parent": None}}
    for number, body in enumerate(messages, 1):
        mapping[str(number)] = {"message": body, "parent": str(number - 1)}
    return {"title": title, "id": id, "current_node": str(len(messages)), "mapping": mapping}


def short_chatgpt(id="c1", prompt="Which wood?"):
    return chatgpt(message("user", prompt), message("assistant", "Larch."), id=id)


def claude(*messages, **fields):
    """Each message is a string, a list of blocks, or its own fields. The person speaks first."""
    listed = []
    for number, body in enumerate(messages):
        own = body if isinstance(body, dict) else {"text" if isinstance(body, str) else "content": body}
        listed.append({"uuid": f"m{number}", "sender": "assistant" if number % 2 else "human", **own})
    return {"uuid": "k1", "name": "Sheds", "chat_messages": listed, **fields}


def activity(title, time, answer=None, header="Gemini Apps", **fields):
    answered = {"safeHtmlItem": [{"html": answer}]} if answer else {}
    return {"header": header, "title": title, "time": f"2026-04-01T{time}:00Z", **answered, **fields}


def card(body, header="Gemini Apps", caption=""):
    return (
        f'<div class="outer-cell mdl-cell"><div class="mdl-grid"><div class="header-cell"><p>{header}<br></p></div>'
        f'<div class="content-cell body">{body}</div><div class="content-cell right"></div>'
        f'<div class="content-cell caption"><b>Products:</b><br>{header}{caption}</div></div></div>'
    )
