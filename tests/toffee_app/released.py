"""Files written by the first release. Never regenerate them: every later release must open them as they are."""

import shutil
from pathlib import Path

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"
PASSPHRASE = "open sesame"
OBSERVATION = "ca09776d"


def copy_home(folder):
    """A data folder that holds something of every kind. The copy is dated now, so its observation is not pruned."""
    return shutil.copytree(FORMAT_1 / "home", folder, copy_function=shutil.copyfile)
