import pytest

from tests.parsers.agents.logs import calls, read, said

# § stands for the two spaces that end aider's own lines.
HISTORY = """
# aider chat started at 2026-03-01 09:00:00

> aider --api-key hunter2§

# aider chat started at 2026-03-01 10:00:00

> Aider v0.86.2§

#### /architect add a cart§

#### add a cart§

#### Plan

> Keep it small.

> Tokens: 1k sent, 9 received.§

#### #### Plan§
####§
#### > Keep it small.§

<<<<<<< SEARCH
=======
>>>>>>> REPLACE

#### A heading with a line break§

Done.

> Tokens: 1k sent, 9 received.§
> Applied edit to cart.py§
> # 1 SEARCH/REPLACE block failed to match!

Did you mean these lines?§

#### /run pytest§
> Add 0.1k tokens of command output to the chat? (Y)es/(N)o [Yes]: y§

#### <blank>§

#### it fails:§
#### KeyError§

Fixed.

> Tokens: 1k sent, 9 received.§

# aider chat started at 2026-03-02 10:00:00

#### /ask why?§

Because.
"""


@pytest.mark.parametrize("ending", ["  \n", "\n", "  \r\n"], ids=["as written", "stripped", "crlf"])
def test_a_history(ending):
    log = HISTORY.replace("####§", "#### §").replace("§\n", ending)
    assert said(log) == ["add a cart", "it fails:\nKeyError", "why?"]
    answer = said(log, "assistant")[0]
    assert answer.startswith("#### Plan\n\n> Keep it small.") and ">>>>>>> REPLACE\n\n#### A heading" in answer
    assert calls(log) == [("", ["cart.py"], True), ("", [], False), ("pytest", [], None)]
    assert len({conversation.id for conversation in read(log)}) == 2
    assert "hunter2" not in repr(read(log)) and "Did you mean" not in repr(read(log))


def test_a_prompt_after_an_interrupted_answer():
    log = HISTORY + "\n> Tokens: 1 sent§\n\n#### more§\n\n> ^C again to exit§\n\nHalf an\n\n#### never mind§\n"
    assert said(log.replace("§", "  "))[-2:] == ["more", "never mind"]
