import pytest

from parsers.errors import ParseError
from parsers.reader import read_text
from tests.parsers.exports import exchange, read, said

# An answer with everything that could pass for a label.
ANSWER = """Two ways.

## Question

User: hello
Assistant: hi

---

## Answer

```markdown
## Prompt:
You said:
**User:** x
```

That is all."""
TEXTS = ("Which wood?", ANSWER, "```\nerror\n```\nWhy?", "Rot.", "And then?", "Oil it.")


@pytest.mark.parametrize(
    ("head", "person", "assistant", "foot"),
    [
        ("Skip to content\nOther chat\n", "You said:\n", "ChatGPT said:\nChatGPT\n", "ChatGPT can make mistakes."),
        ("Conversation with Gemini\n", "You said\n", "Gemini said\n", ""),
        ("", "You said:\n", "Shed Helper said:\nThought for 4s\n", ""),
        ("", "Vous avez dit\xa0:\n", "ChatGPT a dit\xa0:\n", ""),
        ("", "Sinä sanoit:\n", "ChatGPT sanoi:\n", ""),
        ("", "あなた:\n", "ChatGPT:\n", ""),
        ("", "我：", "DeepSeek：", ""),
        ("# Sheds\n", "#### You:\n", "#### ChatGPT:\n", ""),
        ("**User:** Ada\n**Model:** x\n", "## Prompt:\n2026/1/2 10:00\n", "## Response:\n", "Powered by X Exporter"),
        ("---\nuser: ada\n---\n", "**User:** ", "**Assistant**: ", ""),
        ("<!-- saved -->\n# Sheds\n", "_**User**_\n", "_**Assistant**_\n", "---"),
        ("", "### 🧑 Human (10:00)\n", "### 🤖 Claude Sonnet 4.5 (10:01)\n", ""),
        ("## Notes\nMine.\n", "## ada\n", "## chatgpt\n", "-----\n## Afterthought\nMine too."),
        ("", "ada@example.com\n", "ChatGPT\n", ""),
        ("", "[10:00] Me: ", "[10:01] AI: ", ""),
        ("", "=== USER ===\n", "=== ASSISTANT ===\n", ""),
        ("", "<details><summary>You</summary>\n", "<details><summary>ChatGPT</summary>\n", "</details>"),
        ("", "### Ada\n", "### Jeeves\n", ""),
    ],
)  # fmt: skip
def test_styles_of_label(head, person, assistant, foot):
    body = "".join(f"{person if role == 'user' else assistant}{text}\n\n" for role, text in exchange(*TEXTS))
    assert said(head + body + foot) == exchange(*TEXTS)


def test_quoted_prompts_under_numbered_headings():
    text = (
        '---\ntitle: "Sheds"\nurl: https://claude.ai/chat/0123456789abcdef\n---\n## Table of Contents\n- [1](#chat-1)\n'
        "## chat-1\n\n> Which\n> wood?\n\n> Larch\n\nis best.\n\n___\n###### [top](#table-of-contents)\n"
    )
    assert said(text) == exchange("Which\nwood?", "> Larch\n\nis best.")
    assert [(chat.id, chat.title, chat.platform) for chat in read(text)] == [("0123456789abcdef", "Sheds", "claude")]


def test_a_copy_that_starts_below_the_first_label():
    assert said("Which wood?\nChatGPT said:\nLarch.") == exchange("Which wood?", "Larch.")


def test_two_prompts_in_a_row_and_a_second_model():
    turns = [("user", "a"), ("user", "b"), ("assistant", "c"), ("user", "d"), ("assistant", "e")]
    assert said("## You\na\n## You\nb\n## Claude\nc\n## You\nd\n## Gemini\ne") == turns


def test_an_unclosed_fence_does_not_swallow_later_messages():
    texts = ("Go", "```python\nx = (", "Continue", "```python\nx = 1\n```")
    assert said("## User\n{}\n## AI\n{}\n## User\n{}\n## AI\n{}".format(*texts)) == exchange(*texts)


def test_an_answer_that_quotes_the_person_stays_whole():
    texts = ("a", "Recall what\nYou said:\n“a”", "b", "You said: b")
    assert said("You said:\n{}\nChatGPT said:\n{}\nYou said:\n{}\nChatGPT said:\n{}".format(*texts)) == exchange(*texts)


def test_prompts_as_block_quotes():
    assert said("# Sheds\n\n> Which wood\n\nLarch.\n\n> Why\n\nResin.") == exchange(
        "Which wood", "Larch.", "Why", "Resin."
    )


def test_screen_reader_echoes_go():
    text = (
        "You said: Which wood is…\nWhich wood is best?\n3:05 PM\nClaude responded: Larch.\n\nWeighed\nLarch. It lasts."
    )
    assert said(text) == exchange("Which wood is best?", "Larch. It lasts.")


def test_claudes_buttons_part_the_messages():
    text = "Which wood?EditLarch lasts.RetryAwhy is thatEditResin.RetryClaude can make mistakes. Please double-check."
    assert said(text) == exchange("Which wood?", "Larch lasts.", "why is that", "Resin.")


@pytest.mark.parametrize(
    "banner", ["python\nCopy code", "python\nCopy\nEdit", "python\nKopieren\nBearbeiten", "Python"]
)
def test_lost_fences_come_back(banner):
    code = 'import os\n\nMAX = 3\nX_a, X_b = split()\n"""\nSome words here.\n"""\nprint(MAX)'
    answer = said(f"You said:\nCode?\nChatGPT said:\nHere:\n{banner}\n{code}\nThis prints three.")[1][1]
    assert answer == f"Here:\n```python\n{code}\n```\nThis prints three."


def test_without_labels_the_speakers_are_guessed_and_it_is_said():
    texts = (
        "Which wood suits a shed?",
        "Larch is good.\nDoes it need paint?\nNo, it weathers well.\nLet me know your budget.",
        "I have about 300 pounds",
        "Great, that is enough for larch.",
    )
    warnings = []
    (chat,) = read_text("\n\n".join(texts), warnings.append)
    assert [(turn.role, turn.content) for turn in chat.turns] == exchange(*texts)
    assert "guessed" in warnings[0]


@pytest.mark.parametrize(
    "text", ["hello", "a,b\n1,2\n3,4", "# Tool\n\nIt cuts.\n\n## Use\n\nRun it.", "import os\nos.sync()"]
)
def test_other_text_is_not_taken_for_a_chat(text):
    with pytest.raises(ParseError, match="not a chat"):
        read(text)
