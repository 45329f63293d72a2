import pytest

from parsers import injected
from tests.parsers.exports import exchange, said

ENVIRONMENT = "\n\n<environment_details>\nACT MODE\n</environment_details>"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('Fix it.<system-reminder id="1">Be brief.</system-reminder>', "Fix it."),
        ('See:\n<pasted_content id="7">\nKeyError\n</pasted_content id="7">', "See:\nKeyError"),
        ('<codex_internal_context source="goal">Go on.</codex_internal_context>', ""),
        ("<command-name>/review</command-name><command-args>the API</command-args>", "/review the API"),
        ("<command-name>/model</command-name><command-args>opus</command-args>", ""),
        ("[Request interrupted by user]\nUse pence.", "Use pence."),
        ("<task>\nAdd it.\n</task>" + ENVIRONMENT, "Add it."),
        ("[read_file for 'a.xml'] Result:\n<a>\n<task>Not typed</task></a>" + ENVIRONMENT, ""),
        ("[ask_followup_question for 'Which?'] Result:\n<answer>\nPence\n</answer>", "Pence"),
        ("<user_info>Linux</user_info>\n<user_query>\nAdd it.\n</user_query>", "Add it."),
    ],
)
def test_only_what_was_typed_is_left(text, words):
    assert injected.typed(text) == words


@pytest.mark.parametrize(
    "text",
    [
        "What does <system-reminder> mean?",
        "Strip `<system-reminder>x</system-reminder>` from logs.",
        "Parse this:\n```xml\n<tool_result>4</tool_result>\n```",
        "<task>Write a poem.</task> Keep it short.",
        "<file_content>a,b</file_content>\nSum it, in <tool_output>x</tool_output> form.",
        "<user_instructions>Be brief.</user_instructions>\nWhich wood?",
        "Use <think>…</think> tags in the prompt.",
    ],
)
def test_writing_about_a_tag_is_kept(text):
    assert injected.typed(text) == injected.answered(text) == text


@pytest.mark.parametrize(
    "text", ['<think time="2">Oak?</think>\nLarch.', "Oak?\n</think>\n\nLarch.", "Larch.\n<tool_call>{}</tool_call>"]
)
def test_reasoning_and_calls_leave_an_answer(text):
    assert injected.answered(text) == "Larch."


def test_every_carrier_asks_the_same_place():
    prompt, answer = '<ide_selection lines="2">x</ide_selection>Which wood?', "<thinking>Oak?</thinking>\nLarch."
    listed = [{"role": "user", "content": prompt}, {"role": "assistant", "content": answer}]
    assert said(listed) == said(f"## User\n{prompt}\n## Assistant\n{answer}") == exchange("Which wood?", "Larch.")


def test_an_exporters_folded_reasoning():
    folded = "<details>\n<summary>🧠 Reasoning (5s)</summary>\n\nOak?\n</details>"
    assert said(f"## User\nWhich?\n## Claude\n{folded}\n\nLarch.") == exchange("Which?", "Larch.")


@pytest.mark.parametrize(
    "answer",
    [
        "Floats, perhaps.</think>Pence.",
        "[THINK]Floats.[/THINK]Pence.",
        "<|channel|>analysis<|message|>Floats.<|end|><|start|>assistant<|channel|>final<|message|>Pence.",
    ],
)
def test_a_local_models_raw_reasoning_is_not_its_answer(answer):
    assert injected.answered(answer) == "Pence."


def test_an_answer_about_the_closing_tag_is_whole():
    assert injected.answered(answer := "Split at </think> or `</think>`.") == answer


@pytest.mark.parametrize("status", ["denied", "approved"])
def test_feedback_in_roo_codes_json_result_is_the_persons(status):
    result = f'{{"status":"{status}","feedback":"Use \\"b\\"."}}'
    history = [
        {"role": "user", "content": '<task id="1">Add it.</task><environment_details v="2">ACT</environment_details>'},
        {"role": "assistant", "content": [{"type": "tool_use", "name": "write_to_file", "input": {"path": "a"}}]},
        {"role": "user", "content": [{"type": "tool_result", "content": result}]},
    ]
    assert [words for role, words in said(history) if role == "user"] == ["Add it.", 'Use "b".']
