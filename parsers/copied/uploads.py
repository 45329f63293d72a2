"""The tiles that a page shows above a prompt for its uploads: a file's name, perhaps its length, and its type."""

import re

TILE = re.compile(
    r"^(\S[^\n]{0,150}\.(\w{1,8}+))[ \t]*+\n\s*+(?:\d[\d,.]*+ (?:lines?|[KM]?B)\s++)?"
    r"(?i:\2|Document|Spreadsheet|Presentation|File|Zip Archive)[ \t]*+$",
    re.MULTILINE,
)


def without_tiles(prompt: str) -> tuple[str, list[str]]:
    """The typed words, and the names of the uploads above them."""
    names = []
    while tile := TILE.match(prompt):
        names.append(tile[1])
        prompt = prompt[tile.end() :].lstrip("\n")
    return prompt, names
