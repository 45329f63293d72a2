"""Which operating system this is. Read these as `host.WINDOWS`, so that a test can imitate another."""

import sys

WINDOWS = sys.platform == "win32"
MACOS = sys.platform == "darwin"
