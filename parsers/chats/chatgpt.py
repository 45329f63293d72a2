"""ChatGPT's export: each conversation is a tree of messages, of which one branch was kept."""

from parsers.chats import readable
from parsers.chats.canvas import Canvas
from parsers.chats.citations import without_citations
from parsers.chats.documents import Answer
from parsers.fences import fenced
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import Turns, active_branch
from parsers.values import Record, file_names, first, identifier, seconds, string, table, tables

_NOT_SAID = frozenset(
    {
        "thoughts", "reasoning_recap", "model_editable_context", "app_pairing_content", "execution_output",
        "tether_quote", "tether_browsing_display", "tether_browsing_code", "sonic_webpage", "system_error",
        "computer_output", "citable_code_output", "system_content", "developer_content",
    }
)  # fmt: skip
_STOPS = {"max_tokens": "length limit", "interrupted": "interrupted"}
_CODE_RUNNERS = ("python", "python_user_visible")


def recognises(record: Record) -> bool:
    return any(isinstance(node, dict) and "message" in node for node in table(record.get("mapping")).values())


def read(record: Record, origin: Origin) -> Conversation:
    nodes = {key: node for key, node in record["mapping"].items() if isinstance(node, dict)}
    branch = active_branch(nodes, "parent", record.get("current_node"), _time_of)
    if branch and branch[0].get("parent") and len(branch) < len(nodes):
        origin.lose("lost beginning(s) of a conversation")
    messages = [message for node in branch if isinstance(message := node.get("message"), dict)]
    thread = _Thread(origin)
    for message, following in zip(messages, [*messages[1:], {}], strict=False):
        thread.add(message, following)
    thread.end_answer()
    origin.lose("deep research report(s) that the export does not hold", thread.awaits_report)
    return Conversation(
        id=identifier(first(record, "conversation_id", "id")),
        title=string(record.get("title")),
        platform="chatgpt",
        turns=thread.turns.done(),
        created=seconds(record.get("create_time")),
        updated=seconds(record.get("update_time")),
        instructions=thread.instructions,
    )


def _time_of(node: Record) -> float | None:
    return seconds(table(node.get("message")).get("create_time"))


class _Thread:
    def __init__(self, origin: Origin) -> None:
        self.turns = Turns()
        self.instructions: list[str] = []
        self._origin = origin
        self._answer = Answer()
        self._canvas = Canvas(self._answer, origin)
        self._answer_start: Record | None = None
        self._cut_off = ""
        self._reports: set[str] = set()
        self.awaits_report = False

    def add(self, message: Record, following: Record) -> None:
        role = table(message.get("author")).get("role") or message.get("role")
        content, metadata = table(message.get("content")), table(message.get("metadata"))
        kind = string(content.get("content_type"))
        recipient = string(message.get("recipient")) or "all"
        if role == "tool" or "chatgpt_sdk" in metadata:
            self._research(message, content, metadata)
        if kind == "user_editable_context" or metadata.get("user_context_message_data"):
            self.instructions += _custom_instructions(content, metadata)
        elif kind in _NOT_SAID:
            return
        elif role == "assistant" and recipient.startswith("canmore."):
            self._answer_start = self._answer_start or message
            self._canvas.call(recipient, self._words(content), following)
        elif metadata.get("is_visually_hidden_from_conversation"):
            return
        elif role == "user":
            self.end_answer()
            words, files = self._words(content) or string(message.get("content")), _uploads(content, metadata)
            self.turns.add("user", words, id=string(message.get("id")), timestamp=_sent(message), files=files)
        elif role == "assistant" and message.get("channel") != "analysis":
            if recipient in _CODE_RUNNERS or (recipient == "all" and kind == "code"):
                code = self._words(content)
                self._say(message, fenced(code, "python") if code.strip() else "")
            elif recipient == "all":
                # An interactive answer keeps its words apart from the markup that draws it.
                words = string(table(metadata.get("model_dil_v2")).get("fallbackMarkdown")) or self._words(
                    content, in_answer=True
                )
                edited = table(metadata.get("writing_blocks"))
                self._say(message, without_citations(words or string(message.get("content")), edited))
                self._cut_off = _STOPS.get(string(table(metadata.get("finish_details")).get("type")), "")
                self.awaits_report &= not metadata.get("is_async_task_result_message")
            else:
                request = string(content.get("text")) or "\n".join(map(string, content.get("parts") or ()))
                self._say(message, readable.tool_call(recipient, readable.decoded(request)))
        elif role == "tool" and any(_is_generated(part) for part in tables(content.get("parts"))):
            self._say(message, "[generated image]")
        elif role == "tool" and metadata.get("is_async_task_result_message"):
            self._say(message, without_citations(self._words(content, in_answer=True)))

    def end_answer(self) -> None:
        if start := self._answer_start:
            self.turns.add("assistant", self._answer.take(), id=string(start.get("id")), timestamp=_sent(start))
            if self._cut_off:
                self.turns.cut_off(self._cut_off)
            self._answer_start, self._cut_off = None, ""

    def _research(self, message: Record, content: Record, metadata: Record) -> None:
        """A deep research report is in the state of its widget, which later messages may repeat."""
        app = table(metadata.get("chatgpt_sdk"))
        text = string(content.get("text")) or "".join(map(string, content.get("parts") or ()))
        report = _report_in(app) or _report_in(text[text.find("{") :])
        if report and (words := self._words(table(report.get("content")), in_answer=True)):
            self.awaits_report = False
            if words not in self._reports:
                self._reports.add(words)
                self._say(message, without_citations(words))
        elif "deep-research" in string(app.get("html_asset_pointer")) and not self._reports:
            self.awaits_report = True

    def _say(self, message: Record, text: str) -> None:
        self._answer_start = self._answer_start or message
        self._answer.say(text)

    def _words(self, content: Record, *, in_answer: bool = False) -> str:
        kind, parts = content.get("content_type"), content.get("parts")
        if kind not in ("text", "multimodal_text", "code", None):
            return readable.unknown_block(kind, content, self._origin, in_answer=in_answer)
        if not isinstance(parts, list):
            return string(content.get("text")) or string(parts)
        texts = []
        for part in parts:
            if text := string(part) or string(table(part).get("text")):
                texts.append(text)
            elif (part_kind := string(table(part).get("content_type"))) and not part_kind.endswith("asset_pointer"):
                texts.append(readable.unknown_block(part_kind, part, self._origin, in_answer=in_answer))
        return "\n".join(filter(None, texts))


def _report_in(state: object) -> Record:
    fields = table(readable.decoded(state) if "report_message" in string(state) else state)
    return table(fields.get("report_message")) or next(filter(None, map(_report_in, fields.values())), {})


def _sent(message: Record) -> float | None:
    return seconds(message.get("create_time"))


def _is_generated(part: Record) -> bool:
    return bool(first(table(part.get("metadata")), "dalle", "generation"))


def _uploads(content: Record, metadata: Record) -> list[str]:
    if "attachments" not in metadata and content.get("content_type") == "text":
        return []
    attachments = tables(metadata.get("attachments"))
    named = {string(attachment.get("id")) for attachment in attachments}
    unnamed = any(
        part.get("content_type") == "image_asset_pointer"
        and string(part.get("asset_pointer")).rpartition("/")[2] not in named
        for part in tables(content.get("parts"))
    )
    return file_names(attachments) + ["image"] * unnamed


def _custom_instructions(content: Record, metadata: Record) -> list[str]:
    own = table(metadata.get("user_context_message_data"))
    if any(words := [string(own.get("about_user_message")), string(own.get("about_model_message"))]):
        return words
    # The platform's preamble stands before a fence that holds the person's words.
    texts = (string(content.get("user_profile")), string(content.get("user_instructions")))
    return [text.partition("```")[2].rpartition("```")[0] if text.startswith("The user ") else text for text in texts]
