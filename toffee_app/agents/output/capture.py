"""Output of any size in bounded memory."""

MAX_BYTES = 5_000_000
_END = 2_000_000
_TROUBLE = (b"err", b"fail", b"fatal", b"panic", b"exception", b"traceback", b"critical", b"not ok", b'file "')


class Capture:
    """Keeps everything up to MAX_BYTES. Past that: both ends, and the middle's lines that look like failures."""

    def __init__(self) -> None:
        self.size = 0
        self._head = b""
        self._tail = bytearray()
        self._trouble = bytearray()

    def add(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self._tail += chunk
        if not self._head and self.size > MAX_BYTES:
            self._head = self._take(_END)
        while self._head and len(self._tail) > _END:
            self._sift(self._take(500_000))

    def data(self) -> bytes:
        if not self._head:
            return bytes(self._tail)
        left_out = self.size - len(self._head) - len(self._trouble) - len(self._tail)
        notice = f"[toffee] warning: {left_out:,} bytes from the middle are not stored, but for signs of trouble\n"
        return self._head.removesuffix(b"\n") + b"\n" + notice.encode() + self._trouble + self._tail

    def _take(self, size: int) -> bytes:
        """Cuts between lines or words, since half a secret would no longer be recognised."""
        cut = self._tail.rfind(b"\n", 0, size) + 1 or self._tail.rfind(b" ", 0, size) + 1 or size
        taken = bytes(self._tail[:cut])
        del self._tail[:cut]
        return taken

    def _sift(self, piece: bytes) -> None:
        lower = piece.lower()
        present = [word for word in _TROUBLE if word in lower]
        for line in piece.split(b"\n") if present and len(self._trouble) < MAX_BYTES - 2 * _END else ():
            if len(self._trouble) + len(line) < MAX_BYTES - 2 * _END and any(word in line.lower() for word in present):
                self._trouble += line + b"\n"
