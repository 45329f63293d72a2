from datetime import datetime

import pytest
from msgspec.structs import replace

from tests.chats import chat
from toffee_app.library.store import Library
from toffee_app.search.searcher import Searcher

CHATS = [
    chat(
        "How should people sign in to the shop? The auth code is in src/auth.py.",
        "For auth you could use session cookies or JWT tokens.",
        "Let's use JWT for auth instead of session cookies, because the mobile app needs it.",
        "I'll sign each token with RS256 and rotate the keys monthly.",
        id="auth",
        title="Signing in",
        updated=datetime(2025, 3, 14, 23, 30).timestamp(),
    ),
    replace(
        chat(
            "The billing service charges customers twice when the webhook is retried.",
            "Store an idempotency key with each invoice in the billing service.",
            "Which column type?",
            "A UUID, with a unique constraint named invoice_key_unique.",
            id="billing",
            title="Billing service retries",
            updated=datetime(2025, 6, 1).timestamp(),
        ),
        platform="claude",
    ),
    chat("My puppy chews the zanzibarian rug.", "Give him a toy. A walking service helps too.", id="pet", title="Rug"),
    chat("如何优化数据库的查询速度？", "给常用的列添加索引。", id="zh", title="优化"),
    chat("認証にはどのライブラリを使いますか？", "パスワードはArgon2でハッシュ化します。", id="ja", title="質問"),
]


@pytest.fixture
def library():
    with Library() as library:
        library.add(CHATS)
        yield library


@pytest.fixture
def searcher(library):
    searcher = Searcher(library)
    searcher.index()
    return searcher
