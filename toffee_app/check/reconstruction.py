"""The reconstruction test, by API or by pasting: one chat writes questions, and another answers from the bundle."""

import json
from collections.abc import Sequence
from typing import IO

from bundles.model import Bundle
from bundles.tokens import count_tokens
from pipeline.llm import replies
from pipeline.llm.call import Call, Reply, instructions
from pipeline.llm.chunks import Piece, Room, chunked, size
from pipeline.llm.errors import Malformed, ModelError, TooLong
from pipeline.llm.model import Extractor
from pipeline.llm.plan import Plan
from toffee_app.check.marking import Answers, Result, answering_prompt, marked, sendable
from toffee_app.check.quiz import MOST_QUESTIONS, Questions, Quiz, Written, pieces_of, quiz_from, writing_prompt
from toffee_app.check.sources import Chat
from toffee_app.errors import ToffeeError

_MOST_REPLY_BYTES = 400_000
_QUIZ_TOKENS = 700  # for the estimate only


class Reconstruction:
    """Refuses a bundle that may hold secrets, before anything is sent or copied."""

    def __init__(self, bundle: Bundle, chats: Sequence[Chat]) -> None:
        self._chats = chats
        self._handoff = sendable(bundle, chats)

    def request(self) -> str:
        """To paste into a fresh chat. It holds the conversation."""
        return f"{instructions('quiz')}\n\n{writing_prompt(pieces_of(self._chats))}"

    def quiz(self, reply: str) -> Quiz:
        written, unreadable = _decoded(reply, Questions, "questions")
        return quiz_from(written.questions, self._chats, unreadable)

    def sheet(self, quiz: Quiz) -> str:
        """To paste into another fresh chat. It holds the bundle and the questions, and not which answers are right."""
        return f"{instructions('quiz-answer')}\n\n{answering_prompt(quiz, self._handoff)}"

    def result(self, quiz: Quiz, reply: str) -> Result:
        return marked(quiz, _decoded(reply, Answers, "answers")[0].answers, self._handoff)

    def plan(self, model: Extractor, quiz: Quiz | None = None) -> Plan:
        """Contacts nothing."""
        chunks = [] if quiz else self._chunks(model)
        tokens = sum(size(chunk) + count_tokens(instructions("quiz")) + _QUIZ_TOKENS for chunk in chunks)
        tokens += count_tokens(instructions("quiz-answer") + self._handoff) + _QUIZ_TOKENS * bool(quiz)
        content = "the bundle and the questions" if quiz else "the conversation and the bundle"
        return Plan(model.name, model.client.endpoint.place, tokens, len(chunks) + 1, content)

    def run(self, model: Extractor, quiz: Quiz | None = None) -> Result:
        quiz = quiz or self._written_by(model)
        model.client.progress(f"Asking {model.name} to answer from the bundle")
        prompt, room = answering_prompt(quiz, self._handoff), _room(model)
        call = Call(instructions("quiz-answer"), prompt, Answers, room.reply, len(quiz.questions))
        return marked(quiz, _ask(model, call, "The bundle must fit the model's window whole.").answers, self._handoff)

    def _chunks(self, model: Extractor) -> list[list[Piece]]:
        return chunked(pieces_of(self._chats), _room(model).chunk)

    def _written_by(self, model: Extractor) -> Quiz:
        """Each part is read with the questions so far, so that a late change of mind corrects the key."""
        chunks, room = self._chunks(model), _room(model)
        most = max(1, min(MOST_QUESTIONS, room.findings))
        written: list[Written] = []
        for number, chunk in enumerate(chunks, 1):
            model.client.progress(f"Asking {model.name} for questions: part {number} of {len(chunks)}")
            call = Call(instructions("quiz"), writing_prompt(chunk, written), Questions, room.reply, most)
            written = _ask(model, call, "Its window is smaller than Toffee was told.").questions or written
        return quiz_from(written, self._chats)


def read_reply(stream: IO[bytes]) -> str:
    data = stream.read(_MOST_REPLY_BYTES + 1)
    if len(data) > _MOST_REPLY_BYTES:
        raise ToffeeError(f"The reply has over {_MOST_REPLY_BYTES:,} bytes. Is it the conversation itself?")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeError:
        raise ToffeeError("The reply is not readable text. Save it again as UTF-8.") from None


def _room(model: Extractor) -> Room:
    return Room.within(model.client.endpoint.window, instructions("quiz"))


def _ask(model: Extractor, call: Call[Reply], if_too_long: str) -> Reply:
    try:
        return model.client.ask(call)
    except ModelError as error:
        raise model.client.explain(error, if_too_long if isinstance(error, TooLong) else "") from None


def _decoded(reply: str, shape: type[Reply], wanted: str) -> tuple[Reply, int]:
    if any(instructions(name)[:80] in reply for name in ("quiz", "quiz-answer")):
        raise ToffeeError("That is Toffee's own request. Paste it into a fresh chat, and copy the reply.")
    try:
        return replies.decode(replies.json_in(reply), shape)
    except Malformed:
        raise ToffeeError(
            f"That is not the JSON with the {wanted}. Copy the reply's code block whole, or ask the chat to mend it."
        ) from None
