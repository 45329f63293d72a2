"""Repeats the corpus as a ChatGPT export, for speed.py.

    python benchmarks/speed_exports.py CORPUS.jsonl FOLDER MEGABYTES

Writes conversations.json, the same as export.zip, and long.json: the conversation with the most text, alone.
"""

import itertools
import json
import sys
import uuid
import zipfile
from pathlib import Path


def chatgpt_conversation(source, number):
    ids = [str(uuid.uuid5(uuid.NAMESPACE_OID, f"{number}/{turn}")) for turn in range(len(source["messages"]) + 1)]
    start = 1_700_000_000 + number * 3600
    mapping = {}
    for turn, message in enumerate(source["messages"]):
        body = {
            "id": ids[turn],
            "author": {"role": message["role"], "name": None, "metadata": {}},
            "create_time": start + turn,
            "content": {"content_type": "text", "parts": [message["content"]]},
            "status": "finished_successfully",
            "weight": 1.0,
            "metadata": {"model_slug": "gpt-4o"},
            "recipient": "all",
        }
        parent = ids[turn - 1] if turn else None
        mapping[ids[turn]] = {"id": ids[turn], "message": body, "parent": parent, "children": ids[turn + 1 : -1][:1]}
    return {
        "title": source["title"],
        "create_time": start,
        "update_time": start + len(mapping),
        "mapping": mapping,
        "current_node": ids[-2],
        "conversation_id": ids[-1],
    }


def write_export(corpus, path, megabytes):
    """Returns how many conversations it holds."""
    with path.open("w", encoding="ascii") as file:
        for number, source in enumerate(itertools.cycle(corpus)):
            file.write(("," if number else "[") + json.dumps(chatgpt_conversation(source, number)))
            if file.tell() >= megabytes * 1e6:
                break
        file.write("]")
    return number + 1


def characters(source):
    return sum(len(message["content"]) for message in source["messages"])


def main(corpus_path, folder, megabytes):
    with corpus_path.open("rb") as lines:
        corpus = [json.loads(line) for line in lines]
    count = write_export(corpus, folder / "conversations.json", megabytes)
    with zipfile.ZipFile(folder / "export.zip", "w") as archive:
        archive.write(folder / "conversations.json", "conversations.json")
    longest = max(corpus, key=characters)
    (folder / "long.json").write_text(json.dumps([chatgpt_conversation(longest, 0)]), encoding="ascii")
    print(json.dumps({"conversations": count, "turns": len(longest["messages"]), "characters": characters(longest)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]))
