"""Windows' shells leave `~` and `*` to the program. Toffee expands them in paths, and in no other argument."""

import glob
import os
from collections.abc import Iterator, Sequence

import click


class _Word(str):
    """An argument that is still known by its identity after click's parser has sorted it."""


def expanded(root: click.Group, arguments: Sequence[str]) -> list[str]:
    words = [_Word(argument) for argument in arguments]
    paths = {id(word): _paths(word, parameter) for word, parameter in _path_words(root, words)}
    return [str(each) for word in words for each in paths.get(id(word), [word])]


def _path_words(root: click.Group, words: Sequence[str]) -> Iterator[tuple[str, click.Parameter]]:
    context = click.Context(root, resilient_parsing=True)
    command: click.Command = root
    while isinstance(command, click.Group) and words and (inner := command.get_command(context, words[0])):
        command, words = inner, words[1:]
    if command is root:  # `toffee SOURCE` stands for `toffee ui SOURCE`
        command = root.get_command(context, "ui") or root
    context = click.Context(command, resilient_parsing=True, **command.context_settings)
    values, _, parameters = command.make_parser(context).parse_args(list(words))
    for parameter in parameters:
        if isinstance(parameter.type, click.Path | click.File):
            value = values.get(parameter.name or "")
            given = value if isinstance(value, list | tuple) else [value]
            yield from ((word, parameter) for word in given if isinstance(word, _Word))


def _paths(word: str, parameter: click.Parameter) -> list[str]:
    if os.path.lexists(word):
        return [word]  # "chat [1].json" and "$old.json" are names, too
    path = os.path.expandvars(os.path.expanduser(word))  # noqa: PTH111 - Path would respell what is no path
    is_pattern = isinstance(parameter, click.Argument) and not os.path.lexists(path)
    return (sorted(glob.glob(path, recursive=True)) if is_pattern else []) or [path]  # noqa: PTH207
