"""The records of a Claude Code log that still count: a rewind leaves the abandoned ones in the file."""

from collections.abc import Iterable

from parsers.values import Record, first, string, table, tables


def live_records(records: Iterable[Record]) -> list[Record]:
    """In file order, without subagents' records, repeats, or what followed a prompt that was taken back.

    Parallel tool calls fork the tree too, so leaving the last record's line of ancestors does not make a record dead.
    """
    kept: list[Record] = []
    parents: dict[str, str] = {}
    answered: dict[str, str] = {}  # the nearest message at or above each record
    prompts: dict[str, str] = {}  # each prompt -> the message that it follows
    previous = last_message = ""
    for record in records:
        uuid, kind = string(record.get("uuid")), record.get("type")
        if record.get("isSidechain") or uuid in parents:
            continue
        if uuid:
            named = string(first(record, "parentUuid", "logicalParentUuid"))
            parent = named if named in parents else previous  # a torn line or a broken link must not cut the history
            parents[uuid], previous = parent, uuid
            answered[uuid] = answered.get(parent, "")
            if _is_prompt(record):
                prompts[uuid] = answered[uuid]
            if kind in ("user", "assistant"):
                answered[uuid] = last_message = uuid
        kept.append({"uuid": uuid} if kind == "progress" else record)

    line = set()
    while last_message:
        line.add(last_message)
        last_message = parents[last_message]
    retyped = {follows for uuid, follows in prompts.items() if uuid in line}
    dead = {uuid for uuid, follows in prompts.items() if follows in retyped and uuid not in line}

    live, in_dead_branch = [], False
    for record in kept:
        if uuid := string(record.get("uuid")):
            in_dead_branch = uuid in dead or parents[uuid] in dead
            if in_dead_branch:
                dead.add(uuid)
        if not in_dead_branch or not (uuid or record.get("type") == "queue-operation"):
            live.append(record)
    return live


def _is_prompt(record: Record) -> bool:
    blocks = tables(table(record.get("message")).get("content"))
    return (
        record.get("type") == "user"
        and not first(record, "isMeta", "isCompactSummary")
        and not any(block.get("type") == "tool_result" for block in blocks)
    )
