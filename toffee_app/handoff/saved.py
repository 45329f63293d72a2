"""Where the hand-offs that agents make of their own sessions are kept: outside the project, so never committed."""

import hashlib
from pathlib import Path

from toffee_app.system.locations import data_dir

_MOST_KEPT = 20


def saved_path(conversation_id: str) -> Path:
    return data_dir() / "handoffs" / f"{hashlib.sha256(conversation_id.encode()).hexdigest()[:10]}.toffee"


def make_room_for(conversation_id: str) -> Path:
    """Its path, in a folder that now exists and holds only the latest others."""
    path = saved_path(conversation_id)
    data_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    others = sorted(set(path.parent.glob("*.toffee")) - {path}, key=lambda other: -other.stat().st_mtime)
    for old in others[_MOST_KEPT - 1 :]:
        old.unlink(missing_ok=True)
    return path
