"""How a call to a model fails, by what can be done about it."""

from pipeline.errors import PipelineError


class ModelError(PipelineError):
    """The model gave no usable answer."""


class Cancelled(ModelError):
    def __init__(self) -> None:
        super().__init__("Cancelled. Finished calls are kept and will not be sent again.")


class Passing(ModelError):
    """The same request may succeed later. `wait` is the seconds that the server asked for."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class TooLong(ModelError):
    """The request overflowed the model's window or the account's tokens a minute. `window` is that size, if told."""

    def __init__(self, message: str, window: int = 0) -> None:
        super().__init__(message)
        self.window = window


class CutOff(ModelError):
    def __init__(self, after_thinking: bool = False) -> None:
        super().__init__(
            "the reply was cut off at its length limit, which a model's thinking counts against; "
            "give it a larger window, or choose a model that thinks less"
        )
        self.after_thinking = after_thinking


class LimitTooHigh(ModelError):
    """The request allowed a longer reply than the model's `most` tokens."""

    def __init__(self, message: str, most: int) -> None:
        super().__init__(message)
        self.most = most


class Malformed(ModelError):
    def __init__(self) -> None:
        super().__init__("the reply was not the JSON that was asked for; the model may lack structured output")


class Refused(ModelError):
    def __init__(self, reason: object) -> None:
        super().__init__(f"the model declined to answer ({reason})")


class QuotaExhausted(ModelError):
    def __init__(self, detail: str) -> None:
        super().__init__(f"the quota or credit is used up, so waiting a little will not help ({detail})")
