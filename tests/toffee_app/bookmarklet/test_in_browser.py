"""The bookmark in a real browser, from the button on its page to the conversation that Toffee reads."""

import shutil
from dataclasses import dataclass

import pytest

from parsers.model import Conversation
from parsers.reader import read_source
from tests.toffee_app.bookmarklet.browser import Browser, until
from tests.toffee_app.bookmarklet.sites import HOSTS, SAID, SHOWN, TOKEN, Sites, chatgpt_tree, gemini_frames
from toffee_app.handoff import bookmarklet

CHROMIUM = shutil.which("chromium")
CHATGPT, CLAUDE, GEMINI = "chatgpt.com/c/chat-1", "claude.ai/chat/chat-1", "gemini.google.com/app/1a2b"
TREE = "/backend-api/conversation/"
NOTE = "document.querySelector('#toffee-note:not([data-state=working])')?.textContent"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium, which .ci/browser installs")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Sites(tmp_path_factory.mktemp("sites"))
    yield server
    server.close()


@pytest.fixture(scope="module")
def browser(server, tmp_path_factory):
    browser = Browser(CHROMIUM, tmp_path_factory.mktemp("browser"), HOSTS, server.port)
    yield browser
    browser.close()


@pytest.fixture
def sites(server, browser, tmp_path, monkeypatch):
    monkeypatch.setenv("TOFFEE_DOWNLOADS", str(tmp_path))
    browser.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    server.reset()
    return server


@dataclass
class Saved:
    note: str
    conversation: Conversation
    warnings: list[str]

    @property
    def said(self):
        return [turn.content for turn in self.conversation.turns]


@pytest.fixture
def save(browser, sites):
    """Clicks the bookmark on a page, and checks the promises that hold whatever the site answers."""

    def click(page, address=None):
        browser.open(f"https://{page}")
        sites.requests.clear()
        browser.click_bookmark(address or bookmarklet.address())
        note = until(lambda: browser.value(NOTE))
        [file] = until(bookmarklet.captures)
        assert TOKEN not in file.read_text("utf-8")
        assert "divorce" not in file.read_text("utf-8")
        assert {host for host, _ in sites.requests} <= {page.partition("/")[0]}
        assert browser.value("document.querySelector('nav').textContent") == "My divorce papers"
        warnings = []
        [conversation] = read_source(bookmarklet.latest_capture(), warnings.append)
        return Saved(note, conversation, warnings)

    return click


def assert_whole(saved):
    assert saved.said == SAID
    assert [turn.role for turn in saved.conversation.turns] == ["user", "assistant"] * 5
    assert saved.conversation.title == "Glazes"
    assert saved.note.startswith("Toffee: Saved. ")
    assert saved.warnings == saved.conversation.missing == []


def test_the_button_on_the_page_works_where_markup_and_styles_are_forbidden(browser, save):
    browser.open(bookmarklet.write_page().as_uri())
    address = browser.value("document.getElementById('button').href")
    assert len(address) < 65_536 / 2  # Firefox's limit, with room for its own escaping
    assert_whole(save(CHATGPT, address))
    assert browser.value("getComputedStyle(document.getElementById('toffee-note')).position") == "fixed"
    assert browser.value("try { document.body.innerHTML = '' } catch (error) { error.name }") == "TypeError"


@pytest.mark.parametrize(
    ("page", "cookie", "requests"),
    [
        ("chatgpt.com/g/g-p-67-pots/c/chat-1?model=x", "_account=team", 3),
        (CLAUDE, "lastActiveOrg=personal", 1),
        (CLAUDE, "lastActiveOrg=console", 3),
        (CLAUDE, "", 3),
        (GEMINI, "", 3),
        ("gemini.google.com/u/1/gem/coding-partner/1a2b", "", 3),
    ],
)
def test_the_whole_conversation_is_saved(sites, save, page, cookie, requests):
    sites.cookie = cookie
    saved = save(page)
    assert_whole(saved)
    assert saved.conversation.platform == page.partition(".")[0]
    assert saved.conversation.id in ("chat-1", "1a2b")
    assert len(sites.requests) == requests
    assert all(path.startswith("/u/1/") == ("/u/1/" in page) for _, path in sites.requests)


@pytest.mark.parametrize("tree", [(500, ""), (200, chatgpt_tree(first=4))], ids=["too long", "without its root"])
def test_chatgpt_is_read_in_pages_when_its_tree_fails(sites, save, tree):
    sites.fail(TREE, *tree)
    assert_whole(save(CHATGPT))


def test_a_short_wait_is_honoured(sites, save):
    sites.fail(TREE, 429, headers={"Retry-After": "0"}, times=1)
    assert_whole(save(CHATGPT))
    assert [path for _, path in sites.requests[1:]] == [f"{TREE}chat-1"] * 2


@pytest.mark.parametrize(
    ("page", "fault", "cause"),
    [
        (CHATGPT, ("before=", 502), "had a fault (HTTP 502)"),
        (GEMINI, ("before3", 200, gemini_frames(None, None, None, [8, None, [["BardErrorInfo", [1096]]]])), "busy"),
        (GEMINI, ("before3", 200, gemini_frames('[[], "before3"]')), "changed"),
    ],
    ids=["error", "error with status 200", "endless paging"],
)
def test_a_lost_beginning_is_told_everywhere(sites, save, page, fault, cause):
    sites.fail(TREE, 500)
    sites.fail(*fault)
    saved = save(page)
    assert saved.said == SAID[6:]
    assert "without its beginning" in saved.note
    assert cause in saved.note
    assert cause in saved.warnings[0]
    assert "beginning" in saved.conversation.missing[0]


@pytest.mark.parametrize(
    ("page", "fault", "cause"),
    [
        (CHATGPT, ("/api/auth", 200, {}), "not signed in"),
        (CHATGPT, ("/backend-api/", 404), "probably changed (HTTP 404)"),
        (CHATGPT, ("/backend-api/", 200, {"thread": []}), "probably changed"),
        (CHATGPT, (TREE, 429, "", {"Retry-After": "60"}), "asks you to wait"),
        (CHATGPT, ("/backend-api/", 307, "", {"Location": "https://elsewhere.test/"}), "did not answer"),
        ("chatgpt.com/?temporary-chat=true", ("/api/", 500), "temporary"),
        (CLAUDE, ("/api/", 403, "<html>Just a moment"), "sign in again"),
        (CLAUDE, ("/chat_conversations/", 200, "<html>A new app"), "probably changed"),
        (GEMINI, ("batchexecute", 200, gemini_frames('[[["fields", "moved", 3]]]')), "probably changed"),
    ],
)
def test_without_the_sites_data_the_page_is_saved_with_a_warning(sites, save, page, fault, cause):
    sites.fail(*fault)
    saved = save(page)
    assert saved.said == SHOWN
    assert "only what this page shows" in saved.note
    assert cause in saved.note
    assert cause in saved.warnings[0]
    assert saved.conversation.missing


def test_on_another_site_nothing_is_read_or_saved(browser, sites):
    browser.open("https://elsewhere.test/c/chat-1")
    sites.requests.clear()
    browser.click_bookmark(bookmarklet.address())
    assert "Open a conversation in ChatGPT" in until(lambda: browser.value(NOTE))
    assert sites.requests == []
    assert bookmarklet.captures() == {}
