"""Claude's page as text: in other languages, through a Markdown editor, and with what stands around its messages."""

import pytest

from tests.parsers.exports import exchange, read, said

NOTICE = "Claude is AI and can make mistakes. Please double-check responses."
CHAT = exchange("Which wood?", "Larch. It lasts.", "And nails?", "Steel. Not iron.")
LABELLED = "You said:\nWhich wood?\nClaude responded:\nLarch."
ADVICE = (
    "Larch stands up to rain without any treatment at all, and a sawmill near you will cut it to length for little."
)


@pytest.mark.parametrize("gap", ["", "\n", "  \n\n"])
@pytest.mark.parametrize(
    ("prompt", "answer", "time"),
    [
        ("You said:", "Claude responded:", "9:14 AM\ue0c1\ue052"),
        ("You said:", "Claude responded:", "Message collapsed\nShow more\n12 minutes ago"),
        ("You said:", "Claude responded:", "yesterday"),
        ("Vous avez dit\xa0:", "Claude a répondu\xa0:", "3 févr."),
        ("Du hast gesagt:", "Claude hat geantwortet:", "Mehr anzeigen\n2. Okt."),
        ("Dijiste:", "Claude respondió:", "7 ago"),
        ("Você disse:", "Claude respondeu:", "2 de set."),
        ("Você disse:", "Claude respondeu:", "há 5 minutos"),
        ("Hai detto:", "Claude ha risposto:", "14:05"),
        ("あなたの入力:", "Claudeが返答しました:", "11月3日"),
    ],
)
def test_headings_and_times_in_each_language(prompt, answer, time, gap):
    pieces = [f"{prompt} Which wood?", "Which wood?", time, f"{answer} Larch.", "Larch. It lasts."]
    pieces += [f"{prompt} And nails?", "And nails?", time, f"{answer} Steel.", "Steel. Not iron."]
    assert said(gap.join(pieces)) == CHAT


@pytest.mark.parametrize("heading", ["## {}", "## **{}**"])
def test_headings_kept_as_markdown(heading):
    pieces = [heading.format("You said: Which wood?"), "Which wood?", "*Apr 2*"]
    pieces += [heading.format("Claude responded: Larch."), "Larch.", "Ran 2 commands", "Ran 2 commands", "Done."]
    (prompt, answer) = said("\n\n".join(pieces))
    assert (prompt[1], answer[1].split()) == ("Which wood?", ["Larch.", "Done."])


def test_a_prompt_may_end_in_a_word_for_a_time():
    assert said("You said: I sawed it yesterday\nI sawed it yesterday\nClaude responded: Good.\nGood.") == exchange(
        "I sawed it yesterday", "Good."
    )


def test_uploads_are_named_and_not_typed():
    tiles = "cuts.py\n12 lines\n\npy\n\n\nplan.pdf\npdf\n\n"
    page = f"Claude finished the response\nYou said: Check these.\n\n{tiles}Check these. Both.\nMay 2\n"
    (chat,) = read(f"{page}Claude responded: Fine.\nFine.")
    assert [(turn.content, turn.files) for turn in chat.turns] == [
        ("Check these. Both.", ["cuts.py", "plan.pdf"]),
        ("Fine.", []),
    ]


@pytest.mark.parametrize(
    "footer",
    [
        f" Sonnet 4.6{NOTICE}",
        f"\n\n[{NOTICE}](https://example.com/help)",
        "\n\nOpus 4.7\nClaude ist eine KI und kann Fehler machen. Bitte prüfen.\nTeilen",
        "Claude es IA y puede cometer errores. Por favor, verifica.",
        "\n\nYour acme chats aren’t used to improve our models. Gemini is AI and can make mistakes. Your privacy",
        "\n\nKeine Datei gewähltKeine Datei gewählt\nChatGPT kann Fehler machen. Prüfe alles.",
    ],
)
def test_closing_notices(footer):
    assert said(LABELLED + footer) == exchange("Which wood?", "Larch.")


@pytest.mark.parametrize("chat", [LABELLED, "Which wood?\n9:14 AM\nLarch."])
@pytest.mark.parametrize(
    ("opening", "language", "title"),
    [
        (f"You are out of free messages until 3 PM\nUpgrade\n\n{NOTICE}\nCuts · PY\nCopy\n\n", "python", "Cuts"),
        ("You’ve reached your Pro model limit\n\nGemini is AI and can make mistakes.\n\n", "text", "canvas"),
    ],
)
def test_an_open_side_panel_is_a_document_of_the_last_answer(chat, opening, language, title):
    code = "def total(boards):\n    return sum(board.price for board in boards)\n" * 8
    (conversation,) = read(f"{chat}\n\n{opening}{code}")
    _, answer = conversation.turns
    assert answer.content.partition("\n\n```")[0] == "Larch."
    assert [(block.language, block.title, block.code) for block in answer.code_blocks] == [
        (language, title, code.strip())
    ]


@pytest.mark.parametrize("ending", ["Claude's response was interrupted.Try again", "\nThis response ended early."])
def test_an_answer_that_was_cut_short(ending):
    (chat,) = read(LABELLED + ending)
    assert (chat.turns[1].content, chat.turns[1].cut_off) == ("Larch.", "interrupted")


def test_a_page_with_messages_still_to_load_says_so():
    (chat,) = read(f"Load earlier messages\n{LABELLED}")
    assert chat.missing == ["turns that the page had not loaded"]


def test_a_projects_name_and_a_banner_above_it_are_left_out():
    footer = f"Approaching weekly limitKeep working\n\nShed\n{NOTICE}"
    page = f"Shed/\nHere is my list\nand which wood?\nMay 2\nLarch.\n{footer}"
    assert said(page) == exchange("Here is my list\nand which wood?", "Larch.")
    assert said(page.replace("Shed/", "Shed/  ")) == said(page)


def test_a_short_artifact_is_no_footer():
    assert said(f"{LABELLED}\n\n{NOTICE}\nCuts · PY \nx = 1")[1][1] == 'Larch.\n\n```python title="Cuts"\nx = 1\n```'


def test_times_outrank_labels_inside_the_messages():
    picks = "Q: How big?\nA: Small\n\nQ: Which roof?\nA: Flat"
    chat = exchange("Plan a shed.", f"{ADVICE}\n\n{ADVICE}", picks, "Then buy ten boards.")
    assert said("{}\n\nMar 3\n{}\n\n{}\n\nMar 3\n{}".format(*(text for _, text in chat))) == chat


def test_a_prompt_of_several_paragraphs_starts_after_the_answers_offer():
    chat = exchange(
        "Which wood?", "Larch.\n\nIt lasts.\n\nLet me know the size.", "Two metres.\n\nAnd a flat roof.", "Ten boards."
    )
    assert said("{}\n9:14 AM\n{}\n\n{}\n9:16 AM\n{}".format(*(text for _, text in chat))) == chat


def test_prose_above_the_first_label_is_kept_as_nobodys_words():
    above = "\n".join([ADVICE] * 4)
    assert said(f"Is this rash serious?\n{above}\n{LABELLED}") == [
        ("attachment", above),
        *exchange("Which wood?", "Larch."),
    ]


@pytest.mark.parametrize("control", ["New chat Recents Oak vs. larch", "Uusi keskustelu"])
def test_a_sidebar_on_one_line_is_no_prose(control):
    warnings = []
    assert said(f"{control} {'Tax debt Is this rash serious? ' * 20}\n{LABELLED}", warnings) == exchange(
        "Which wood?", "Larch."
    )
    assert "at the top" in warnings[0]
