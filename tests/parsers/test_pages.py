import quopri

import pytest

from parsers.errors import ParseError
from tests.parsers.exports import exchange, read, said

ANSWER = "<p>Use <b>larch</b>.<button>Copy</button></p>"
PAGES = {
    "chatgpt": '<h4 class="sr-only">You said:</h4><div data-message-author-role="user"><div>Which?</div></div>'
    f'<div data-message-author-role="assistant"><div class="markdown">{ANSWER}</div></div>',
    "gemini": '<user-query><div class="query-text"><span class="cdk-visually-hidden">You said</span>'
    "<p>\n   Which?\n  </p>"
    '</div></user-query><model-response><model-thoughts><div class="markdown"><p>hm</p></div></model-thoughts>'
    f'<div class="markdown">{ANSWER}</div>Listen</model-response>',
    "claude": f'<div data-testid="user-message"><p>Which?</p></div><div class="font-claude-response">{ANSWER}</div>',
    "deepseek": '<div class="ds-message">Which?</div><div class="ds-message">Thought<div class="ds-think-content">'
    f'<div class="ds-markdown"><p>hm</p></div></div><div class="ds-markdown">{ANSWER}</div></div>',
    "grok": '<div class="items-end"><div class="message-bubble">Which?</div></div>'
    f'<div class="items-start"><div class="message-bubble">{ANSWER}</div></div>',
    "mistral": '<div data-message-author-role="user">Which?</div><div data-message-author-role="assistant">'
    f'<div data-message-part-type="answer">{ANSWER}</div>1:04pm</div>',
    "copilot": f'<div data-content="user-message">Which?</div><div data-content="ai-message">{ANSWER}</div>',
    "qwen": '<div class="qwen-chat-message-user">Which?</div>'
    f'<div class="qwen-chat-message-assistant">Thought completed<div class="qwen-markdown">{ANSWER}</div></div>',
    "perplexity": f'<h1 class="group/query">Which?</h1><div class="prose">{ANSWER}</div>',
    "page": f'<div class="message user"><h3>You</h3>Which?</div><div class="ai-message"><h3>AI</h3>{ANSWER}</div>',
    "text": f"<h2>User</h2><p>Which?</p><h2>Assistant</h2>{ANSWER}",
}


def page(body):
    return f"<!DOCTYPE html><html><head><script>email='a@example.com'</script></head><nav>Other chat</nav>{body}</html>"


def answer(markup):
    return said(page(PAGES["chatgpt"].replace(ANSWER, markup)))[1][1]


@pytest.mark.parametrize("platform", PAGES)
def test_only_the_messages_are_read(platform):
    assert said(page(PAGES[platform])) == exchange("Which?", "Use **larch**.")
    assert read(page(PAGES[platform]))[0].platform == platform


def test_chatgpts_page_before_it_named_roles():
    message = '<div class="min-h-[20px] whitespace-pre-wrap">{}</div>'.format
    body = message("Which?") + message(f'<div class="markdown">{ANSWER}</div>')
    assert said(page(body)) == exchange("Which?", "Use **larch**.")


def test_a_page_saved_as_a_single_file():
    body = quopri.encodestring(page(PAGES["claude"]).encode()).decode()
    archive = (
        'From: <Saved>\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n'
        f"Content-Transfer-Encoding: quoted-printable\n\n{body}\n--b--\n"
    )
    assert said(archive) == exchange("Which?", "Use **larch**.")


@pytest.mark.parametrize(
    "block",
    [
        '<pre><div>python<button>Copy</button></div><code class="language-python">if a_b:\n    c()</code></pre>',
        '<pre><div>Python</div><div class="cm-content"><span>if a_b:</span><br><span>    c()</span></div></pre>',
        "<div><div>python<button>Copy</button></div><div><pre>if a_b:\n    c()</pre></div></div>",
    ],
)
def test_code_keeps_its_language_and_loses_its_banner(block):
    assert answer(f"<p>Try:</p>{block}") == "Try:\n\n```python\nif a_b:\n    c()\n```"


def test_a_formula_stands_once():
    formula = '<span class="katex"><math><mi>x</mi><annotation>x^2</annotation></math><span>x2</span></span>'
    assert answer(f"<p>It is {formula}.</p>") == "It is $x^2$."


def test_a_formatters_wrapping_goes_and_a_persons_line_breaks_stay():
    assert answer("<p>\n    Use\n    larch.\n  </p>") == "Use larch."
    assert said(page(PAGES["chatgpt"].replace("Which?", "if a:\n    *b*")))[0][1] == "if a:\n    *b*"


def test_another_site_is_refused():
    with pytest.raises(ParseError, match="not a chat"):
        read(page('<p class="user">Ada</p><h2>Question</h2><p>Open?</p><h2>Answer</h2><p>Daily.</p>'))


def unit(role, words):
    return f'<div data-content-search-unit-key="t:0:{role}">{words}</div>'


def numbered(number, role="", words=""):
    inner = f'<div data-message-author-role="{role}">{words}</div>' if role else ""
    return f'<section data-testid="conversation-turn-{number}"><h4 class="sr-only">You said:</h4>{inner}</section>'


def article(label, inner):
    return f'<div role="feed"><div role="article" aria-label="{label}">{inner}</div></div>'


@pytest.mark.parametrize(
    ("body", "count"),
    [
        (numbered(2, "user", "Which?") + numbered(3, "assistant", ANSWER), 0),
        (numbered(1) + numbered(2) + numbered(3, "user", "Which?") + numbered(4, "assistant", ANSWER), 2),
        (numbered(7, "user", "Which?") + numbered(10, "assistant", ANSWER), 8),
        (
            f'<div data-turn-key="a"></div>'
            f'<div data-turn-key="b">{unit("user", "Which?")}{unit("assistant", ANSWER)}</div>',
            2,
        ),
        (article("Message 3 of 18", PAGES["claude"]) + article("18 件中 4 件目", "x"), 16),
    ],
)
def test_unloaded_turns_are_counted(body, count):
    warnings = []
    assert said(page(body), warnings) == exchange("Which?", "Use **larch**.")
    assert read(page(body))[0].missing == [f"{count} turns that the page had not loaded"] * bool(count)
    assert len(warnings) == bool(count)


def test_a_page_that_starts_with_an_answer_lacks_its_start():
    (chat,) = read(page(f'<div class="font-claude-response">{ANSWER}</div>{PAGES["claude"]}'))
    assert chat.missing == ["the first turns, which the page had not loaded"]


def test_a_document_in_a_side_panel_is_named_as_missing():
    (chat,) = read(page(PAGES["claude"].replace(ANSWER, f'{ANSWER}<div class="artifact-block-cell">Cuts</div>')))
    assert chat.missing == ["1 document that the page shows in a side panel"]


def keyed_exchange(markup, beside=""):
    return (
        '<div data-turn-key="k"><div data-user-message-bubble>Which?</div>'
        f'<div data-content-search-unit-key="k:2:assistant"><div data-markdown-text-style="assistant-message">{markup}'
        f"</div>{beside}</div></div>"
    )


@pytest.mark.parametrize(
    "code",
    [
        "<code>if dry:\n\n    oil()</code>",
        '<div>1</div><div class="cm-content" data-language="python"><div class="cm-line">if dry:</div>'
        '<div class="cm-line"><br></div><div class="cm-line">    oil()</div></div>',
    ],
)
def test_code_without_a_pre_element_keeps_its_lines(code):
    block = f'<div data-markdown-copy="code-block"><div data-markdown-copy="exclude">Python</div>{code}</div>'
    markup = f'<p>Run<span data-markdown-copy="exclude">Source+2</span></p>{block}'
    assert said(page(keyed_exchange(markup))) == exchange("Which?", "Run\n\n```python\nif dry:\n\n    oil()\n```")


@pytest.mark.parametrize("beside", ["<div data-dil-response><p>Or oak.</p></div>", "<textarea>Or oak.</textarea>"])
def test_an_interactive_part_or_a_draft_beside_the_words_is_kept(beside):
    assert said(page(keyed_exchange("<p>Larch.</p>", beside))) == exchange("Which?", "Larch.\n\nOr oak.")


def test_a_name_drawn_as_a_button_stays_in_its_sentence():
    assert answer('<p>Use <button class="entity-underline">larch</button>.</p>') == "Use larch."


@pytest.mark.parametrize(("exchanges", "missing"), [(3, []), (4, ["any turns that the page had not loaded"])])
def test_a_page_that_drops_turns_without_trace_is_not_taken_for_whole(exchanges, missing):
    assert read(page(keyed_exchange(ANSWER) * exchanges))[0].missing == missing


def test_a_canvas_or_a_frame_beside_the_message_is_not_silently_lost():
    (chat,) = read(
        page(
            '<div data-testid="conversation-turn-1"><div data-message-author-role="user">Which?</div></div>'
            '<div data-testid="conversation-turn-2"><div id="textdoc-message-1"><p>Larch.</p></div><iframe></iframe>'
            '<div data-message-author-role="assistant"><p>Done.</p></div></div>'
        )
    )
    assert chat.turns[1].content == "Larch.\n\nDone."
    assert chat.missing == ["1 report or widget in a frame that the saved page does not hold"]
