"""How many tokens a reply may take. A model's hidden thinking counts against the same limit as its answer."""

from bundles.tokens import count_tokens
from pipeline.llm.call import AnyCall
from pipeline.llm.chunks import USABLE_SHARE

_GROWTH = 4
_MOST_TOKENS = 64_000


class ReplyLimit:
    """What a call asks for, until replies are seen to need more or the server to allow less."""

    def __init__(self, window: int) -> None:
        self.is_raised = False
        self.ceiling = _MOST_TOKENS
        self._window = window

    def of(self, call: AnyCall) -> int:
        wanted = call.reply_tokens
        if self.is_raised:
            free = self._window - int(count_tokens(call.system + call.prompt) / USABLE_SHARE)
            wanted = max(wanted, min(wanted * _GROWTH, free))
        return min(wanted, self.ceiling)
