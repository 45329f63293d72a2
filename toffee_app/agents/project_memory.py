"""Which memory belongs to the directory that an agent works in."""

from pathlib import Path

from toffee_app.memory import projects, recall, store
from toffee_app.system.agent_folders import up_to_git_root

_NAME_CHARS = 70


def repository_of(directory: Path) -> Path | None:
    """The root of its git work tree, unless that is the home folder, which holds every other project too."""
    root = up_to_git_root(directory.resolve())[-1]
    return root if (root / ".git").exists() and root != Path.home().resolve() else None


def memory_for(directory: Path) -> str:
    """The name of the directory's memory. If it has none, one is started, named after its repository or itself."""
    if project := recall.project_at(directory):
        return project.name
    repository, stored = repository_of(directory), store.load()
    root = repository or directory.resolve()
    name = wanted = root.name[:_NAME_CHARS] or "root"
    number = 1
    while stored.get(name) or name.casefold() == store.PROFILE:
        number += 1
        name = f"{wanted}-{number}"
    # A link covers every folder below, so outside a repository the name alone ties it to the directory, if it can.
    if repository or name != root.name:
        projects.link(name, root)
    return name
