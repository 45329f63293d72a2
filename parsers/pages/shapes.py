"""Which elements of each site's page are messages, and whose, as CSS selectors. Nothing else in a page is read.

A site's new markup is one more entry. The first shape that finds a prompt reads the page. Selectors may use tags,
whole class names, attributes, ancestors, `:has` and `:not`, but not siblings or positions.
"""

from typing import NamedTuple


class Shape(NamedTuple):
    platform: str
    sign: str  # in the markup of every such page, to spare a search of the others
    user: str
    assistant: str
    words: str = ""  # the parts of a message that hold its words; one without any is read whole
    shell: str = ""  # what stays in the page when a turn is unloaded
    turns_in_shell: int = 1
    number: str = ""  # the shell's attribute that holds its position, and then perhaps how many there are
    first_number: int = 1  # the highest that a first turn has been seen to have
    window: int = 0  # with so many shells the page may have dropped others, leaving no trace
    elsewhere: str = ""  # the card that stands in an answer for a document in a side panel


SHAPES = (
    Shape(
        "chatgpt",
        "search-unit-key",
        user='[data-content-search-unit-key$=":user"], [data-chatgpt-search-unit-key$=":user"],'
        " [data-user-message-bubble]",
        assistant='[data-content-search-unit-key$=":assistant"], [data-chatgpt-search-unit-key$=":assistant"]',
        words='[data-user-message-bubble], [data-markdown-text-style="assistant-message"], [data-dil-response]',
        shell="[data-turn-key]",
        turns_in_shell=2,
        window=4,
    ),
    Shape(
        "mistral",
        "data-message-part-type",
        user='[data-message-author-role="user"]',
        assistant='[data-message-author-role="assistant"]',
        words='.whitespace-pre-wrap, [data-message-part-type="answer"]',
    ),
    Shape(
        "chatgpt",
        "data-message-author-role",
        user='[data-message-author-role="user"]',
        assistant='[data-message-author-role="assistant"], [id^="textdoc-message"],'
        ' [data-turn="assistant"]:not(:has([data-message-author-role]))',
        words='.whitespace-pre-wrap, .markdown, [id^="textdoc-message"]',
        shell='[data-testid^="conversation-turn-"]',
        number="data-testid",
        first_number=2,
    ),
    Shape(
        "chatgpt",
        "min-h-[20px]",
        user='[class~="min-h-[20px]"].whitespace-pre-wrap:not(.markdown, :has(.markdown))',
        assistant='[class~="min-h-[20px]"].whitespace-pre-wrap',
    ),
    Shape(
        "gemini",
        "<user-query",
        user="user-query",
        assistant="model-response, response-container",
        words=".query-text, .markdown",
        elsewhere="immersive-entry-chip",
    ),
    Shape(
        "copilot",
        'data-content="ai-message"',
        user='[data-content="user-message"]',
        assistant='[data-content="ai-message"]',
    ),
    Shape(
        "qwen",
        "qwen-chat-message",
        user=".qwen-chat-message-user",
        assistant=".qwen-chat-message-assistant",
        words=".user-message-content, .qwen-markdown",
    ),
    Shape(
        "claude",
        "user-message",
        user='[data-testid="user-message"], .font-user-message',
        assistant=".font-claude-response, .font-claude-message, [data-is-streaming]",
        words=".standard-markdown, .progressive-markdown",
        shell='[role="feed"] [role="article"]',
        number="aria-label",
        elsewhere=".artifact-block-cell",
    ),
    Shape(
        "deepseek",
        "ds-message",
        user=".ds-message:not(.ds-markdown, :has(.ds-markdown))",
        assistant=".ds-message",
        words=".ds-markdown",
    ),
    Shape("grok", "message-bubble", user=".items-end > .message-bubble", assistant=".items-start > .message-bubble"),
    Shape("perplexity", "group/query", user='[class~="group/query"]', assistant=".prose"),
)
