"""Small logs in each agent's format."""

import json

from parsers.reader import read_text


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read(log, warnings=None):
    return list(read_text(log if isinstance(log, str) else lines(log), ([] if warnings is None else warnings).append))


def said(log, role="user"):
    return [turn.content for conversation in read(log) for turn in conversation.turns if turn.role == role]


def calls(log):
    return [(turn.tool.command, turn.tool.changed, turn.tool.ok) for turn in read(log)[0].turns if turn.tool]


def endings(log):
    return [(turn.content, turn.cut_off) for turn in read(log)[0].turns if turn.cut_off]


def claude(*records, cwd="/shop", session="s1"):
    """Links each record to the one before it, unless it names its own parent."""
    log, parent = [], None
    for number, record in enumerate(records):
        if record["type"] not in ("queue-operation", "summary", "custom-title"):
            common = {"uuid": f"u{number}", "parentUuid": parent, "sessionId": session, "cwd": cwd, "version": "2.1.40"}
            record = common | record
            parent = record["uuid"]
        log.append(record)
    return log


def user(content, **flags):
    return {"type": "user", "message": {"role": "user", "content": content}, **flags}


def assistant(content, **flags):
    return {"type": "assistant", "message": {"role": "assistant", "content": content}, **flags}


def codex(*payloads, cwd="/shop", **header):
    events = ("user_message", "agent_message", "item_completed", "thread_rolled_back")
    body = [{"type": "event_msg" if each["type"] in events else "response_item", "payload": each} for each in payloads]
    records = [{"type": "session_meta", "payload": {"id": "c1", "cwd": cwd, **header}}, *body]
    return [{"timestamp": f"2026-03-01T10:00:{second:02}Z", **record} for second, record in enumerate(records)]


def prompt(text):
    return {"type": "user_message", "message": text}


def gemini(*records, **header):
    return [{"sessionId": "g1", "projectHash": "abc", "startTime": "2026-03-01T10:00:00Z", **header}, *records]


def message(id, kind, content, **more):
    return {"id": id, "type": kind, "content": content, **more}
