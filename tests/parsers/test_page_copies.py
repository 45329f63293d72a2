"""Whole pages, as "Select all" copies them."""

import pytest

from parsers.reader import guessed_split, read_source
from tests.parsers.exports import exchange, read, said

CHAT = exchange("Which wood lasts outdoors?", "Larch does.\n\nOak costs more.", "larch then", "Buy two boards.")
TITLES = "Tax debt\nIs this rash serious?\nClaude: a review\nShed wood"
SIDEBARS = {
    "claude": f"New chat\nChats\nRecents\n{TITLES}\nAll chats\n\nAB\nAl Brown\nPro plan\n\nShed wood\n\nShare\n\n",
    "gemini": f"Gemini\nNew chat\nChats\n{TITLES}\nSettings & help\nConversation with Gemini\n",
    "chatgpt": f"Skip to content\nChat history\nNew chat\nChats\n{TITLES}\n\nAl Brown\nPlus\n\nChatGPT 5\n\n",
    "german": f"Neuer Chat\nZuletzt\n{TITLES}\n\nAl Brown\n\n",
    "unlisted language": "Uusi keskustelu\nProjektit\nTax debt\nVerot\nIhottuma\nAl Brown\n\n",
}
FOOTERS = [
    "",
    "\n\nYou've reached the maximum length for this conversation, but you can keep talking in a new chat.\n",
    "\n\nYou are out of free messages until 3 PM\nUpgrade\n\nReply...\nOpus 4.6\nClaude is AI and can make mistakes.\n",
    f"\n\nTools\nFast\nChatGPT can make mistakes. Check important info.\nChats\n{TITLES}\nAl Brown\n",
]
BODIES = {
    "times": "{}\n9:14 AM\n{}\n\n\n{}\n9:16 AM\n{}",
    "days": "{}\n\nMar 3\nWeighed the woods\nWeighed the woods\n{}\n\n{}\n\nMar 4\n{}",
    "thinking": "{}\n\nShow thinking\n{}\n\n\n{}\n\nShow thinking\n{}",
    "labels": "You said:\n{}\nChatGPT said:\n{}\nYou said:\n{}\nChatGPT said:\n{}",
    "first prompt unlabelled": "{}\n\nGemini said\n{}\n\nYou said\n{}\n\nGemini said\n{}",
}


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("sidebar", SIDEBARS)
def test_the_edges_reach_no_turn_and_no_title(sidebar, body):
    for footer in FOOTERS:
        page = SIDEBARS[sidebar] + BODIES[body].format(*(text for _, text in CHAT)) + footer
        warnings = []
        assert said(page, warnings) == CHAT
        assert read(page)[0].title == CHAT[0][1]
        assert body == "labels" or any("at the top" in warning for warning in warnings)
        assert "Tax" not in str(warnings)


@pytest.mark.parametrize("body", BODIES)
def test_a_page_whose_spaces_are_all_non_breaking_reads_the_same(body):
    page = SIDEBARS["claude"] + BODIES[body].format(*(text for _, text in CHAT)) + FOOTERS[2]
    assert said(page.replace(" ", "\xa0"), []) == CHAT


def test_a_left_out_edge_can_be_brought_back():
    split = guessed_split(f"{SIDEBARS['claude']}Which?\n9:14 AM\nLarch.{FOOTERS[2]}")
    assert split.lines[split.top : split.bottom] == ("Which?", "Larch.")
    turns = split.restore_top().restore_bottom().conversation().turns
    assert "Al Brown" in turns[0].content
    assert "Reply..." in turns[1].content


@pytest.mark.parametrize(
    "prompt",
    [
        "i have a table with\nID\nName\nAddress\nPhone\nEmail\nTown\nWhich is the key?",
        "Translate my app's menu, please.\nNew chat\nRecents",
    ],
)
def test_a_list_in_the_first_prompt_is_no_sidebar(prompt):
    assert said(f"{prompt}\nChatGPT said:\nDone.\nYou said:\nThanks") == exchange(prompt, "Done.", "Thanks")


def test_a_schedule_in_an_answer_parts_no_messages():
    answer = "Here is the day:\n\n9:00 AM\nSaw the boards.\n\n11:00 AM\nNail them."
    assert said(f"Can you plan my day?\n\n{answer}") == exchange("Can you plan my day?", answer)


def test_an_unsent_draft_is_left_out():
    page = "You said\nWhich?\nGemini said\nLarch.\n\n\nand how much\n\n\nGemini is AI and can make mistakes."
    assert said(page) == exchange("Which?", "Larch.")


@pytest.mark.parametrize(
    ("copy", "prompt", "answer"),
    [
        ("step 1step 12:53 AMClaude responded: Sure!Sure! Saw it.", "step 1", "Sure! Saw it."),
        ("Oak?Oak? Or larch?Show more3 MarClaude responded: Larch.Larch.", "Oak? Or larch?", "Larch."),
        ("gogo22:02Claude responded: CutsWeighed the two woodsWeighed the two woodsCuts\nTwo.", "go", "Cuts\nTwo."),
        ("gogo7:42 AMClaude responded: Now.Now. Next:Ran 8 commandsRan 8 commandsDone.", "go", "Now. Next:\nDone."),
        (
            "I want the wood that lasts the long…I want the wood that lasts the longest."
            "1:39 AMClaude responded: Oak.Oak.",
            "I want the wood that lasts the longest.",
            "Oak.",
        ),
        ("Why?\nWhy?\n9:14 AM\nClaude responded: Hm.\nHm. You said: oak.", "Why?", "Hm. You said: oak."),
    ],
)
def test_claudes_hidden_headings_are_read_once(copy, prompt, answer):
    assert said(f"You said: {copy}") == exchange(prompt, answer)


def test_the_listed_page_copies(shared):
    for path in (shared / "cases").glob("page-*"):
        (chat,) = read_source(path, print)
        assert [turn.role for turn in chat.turns] == ["user", "assistant"] * 5
        assert chat.turns[0].content.startswith("I'm organising")
        assert chat.turns[-1].content.endswith("coach quotes next?")


def test_a_schedule_in_an_answer_does_not_part_the_messages():
    plan = "The plan:\n\n7:00 AM\nWake.\n\nStretch.\n\n9:30 PM\nSleep.\n\nShall I add lunch?"
    text = f"Plan my day.\n6:52 PM\n\n{plan}\n\nYes.\n7:00 PM\n\nSoup.\n\nThanks.\n7:04 PM\n\nEnjoy."
    assert said(text) == exchange("Plan my day.", plan, "Yes.", "Soup.", "Thanks.", "Enjoy.")


def test_a_translated_input_box_is_left_out():
    text = "Vous avez dit\nLequel ?\n\nGemini a dit\nDu pin.\n\nOutils\nRapide\nGemini est une IA et peut se tromper."
    assert said(text) == exchange("Lequel ?", "Du pin.")


@pytest.mark.parametrize("labels", [("Ingredients", "Method"), ("Q", "A")])
def test_labels_within_an_answer_are_not_speakers(labels):
    recipes = "\n\n".join(f"{labels[0]}: {what}\n{labels[1]}: Boil it." for what in ("leek", "pea"))
    chat = exchange("Which soups can I make tonight?", f"Here are two quick ones.\n\n{recipes}")
    assert said("\n\n".join(words for _, words in chat)) == chat


def test_two_unknown_names_are_speakers_with_a_warning():
    warnings = []
    assert said("Al: Which?\nRobo: Larch.\nAl: Why?\nRobo: It lasts.", warnings)[:2] == exchange("Which?", "Larch.")
    assert "Two names" in warnings[0]


def test_the_first_prompt_does_not_run_on_to_a_later_answers_opening():
    facts = "\n".join(f"Board {number} is dry." for number in range(20))
    assert said(f"list the boards\n{facts}\nthanks\nSure, any time.")[0] == ("user", "list the boards")
