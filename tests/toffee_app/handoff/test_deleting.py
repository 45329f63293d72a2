from tests.chats import chat
from toffee_app.handoff.saved import make_room_for
from toffee_app.library.store import Library


def test_deleting_a_conversation_deletes_its_agents_hand_off(toffee):
    with Library() as library:
        library.add([chat("Hello.", "Hi.", id="gone"), chat("Morning.", "Hi.", id="kept")])
    saved = [make_room_for(name) for name in ("gone", "kept")]
    for path in saved:
        path.write_text("{}")
    toffee("delete", "gone", "--yes")
    assert [path.exists() for path in saved] == [False, True]
