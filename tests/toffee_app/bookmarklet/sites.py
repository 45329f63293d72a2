"""Mock ChatGPT, Claude and Gemini on one loopback port. Like the real ones, they refuse a request that is not right."""

import json
import re
import ssl
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

HOSTS = ("chatgpt.com", "claude.ai", "gemini.google.com", "elsewhere.test")
TOKEN = "sign-in-token-5f2c"
SAID = [text for n in range(5) for text in (f"Question {n} about <b>glazes</b> 釉?", f'Answer {n}:\n\n"Fire" it.')]
_POLICY = (
    "default-src 'none'; script-src 'nonce-mock'; connect-src 'self' https://elsewhere.test; base-uri 'none'; "
    "img-src https://elsewhere.test; require-trusted-types-for 'script'; trusted-types 'none'"
)
_SHOWN = {  # the last exchange alone, as on a page that has unloaded the rest
    "chatgpt.com": '<div data-message-author-role="user">{}</div><div data-message-author-role="assistant">{}</div>',
    "claude.ai": '<div data-testid="user-message">{}</div><div class="font-claude-response">{}</div>',
    "gemini.google.com": "<user-query>{}</user-query><model-response>{}</model-response>",
    "elsewhere.test": "<p>{}<p>{}",
}
SHOWN = ["The last question", "The last answer"]


class Sites:
    def __init__(self, folder):
        self.reset()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.sites = self
        self._server.handle_error = lambda *_: None  # a browser drops connections that it opened in advance
        self._server.socket = _tls(folder).wrap_socket(self._server.socket, True, do_handshake_on_connect=False)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def reset(self):
        self.requests = []  # host and path
        self.cookie = ""
        self._faults = []

    def fail(self, pattern, status=200, body="", headers=None, times=99):
        """Requests whose path or body holds the pattern get this reply."""
        self._faults += [(pattern, (status, body, headers or {}))] * times

    def reply(self, host, target, headers, body):
        path, query = urlsplit(target).path, dict(parse_qsl(urlsplit(target).query))
        self.requests.append((host, path))
        if fault := next((fault for fault in self._faults if re.search(fault[0], f"{target} {body}")), None):
            self._faults.remove(fault)
            return fault[1]
        if headers["Sec-Fetch-Dest"] == "document":
            cookie = {"Set-Cookie": f"{self.cookie}; Path=/"} if self.cookie else {}
            return 200, _page(host), {"Content-Type": "text/html", "Content-Security-Policy": _POLICY, **cookie}
        if host == "chatgpt.com":
            found = self._chatgpt(path, query, headers)
        elif host == "claude.ai":
            found = _claude(path, query)
        else:
            found = _gemini(path, query, headers, dict(parse_qsl(body)))
        return 200 if found else 404, found or "", {}

    def _chatgpt(self, path, query, headers):
        if path == "/api/auth/session":
            return {"accessToken": TOKEN}
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return None
        if path == "/backend-api/accounts/check/v4-2023-04-27":
            return {"accounts": {"team": {"account": {"account_id": "team-7"}}}}
        if headers["ChatGPT-Account-Id"] != ("team-7" if self.cookie else None):
            return None
        if path == "/backend-api/conversation/chat-1":
            return chatgpt_tree() | {"echoed": TOKEN}
        if path == f"/backend-api/conversations/chat-1{'/messages' if 'before' in query else ''}":
            end = int(query.get("before", f"at+{len(SAID)}").removeprefix("at+"))
            start = max(0, end - 4)
            messages = [_chatgpt_message(n) for n in range(start, min(end + 1, len(SAID)))]  # pages overlap
            place = {"has_previous_page": start > 0, "start_cursor": f"at+{start}"}
            return {"title": "Glazes", "messages": messages, "page_info": place}
        return None


def _page(host):
    return f"""<!doctype html><meta charset="utf-8"><title>Glazes</title><link rel="icon" href="data:,"><body>
        <script nonce="mock">window.WIZ_global_data = {{SNlM0e: "{TOKEN}", cfb2h: "build", FdrFJe: "77"}}</script>
        <nav>My divorce papers</nav><input type="hidden" value="{TOKEN}">
        <img src="https://elsewhere.test/avatar?signed={TOKEN}"><main>{_SHOWN[host].format(*SHOWN)}</main>"""


def _chatgpt_message(n):
    role = ("user", "assistant")[n % 2]
    return {"id": f"m{n}", "author": {"role": role}, "content": {"content_type": "text", "parts": [SAID[n]]}}


def chatgpt_tree(first=0):
    nodes = {f"m{n}": {"message": _chatgpt_message(n), "parent": f"m{n - 1}" if n else None} for n in range(first, 10)}
    return {"title": "Glazes", "mapping": nodes, "current_node": "m9"}


def _claude(path, query):
    if path == "/api/organizations":
        return [{"uuid": "console"}, {"uuid": "personal"}]
    wanted = {"tree": "true", "rendering_mode": "messages", "render_all_tools": "true"}
    if path != "/api/organizations/personal/chat_conversations/chat-1" or query != wanted:
        return None
    messages = [
        {
            "uuid": f"m{n}",
            "parent_message_uuid": f"m{n - 1}",
            "sender": ("human", "assistant")[n % 2],
            "text": "",
            "content": [{"type": "text", "text": text}],
        }
        for n, text in enumerate(SAID)
    ]
    abandoned = messages[3] | {"uuid": "retry", "content": [{"type": "text", "text": "An answer that was retried"}]}
    return {"name": "Glazes", "chat_messages": [*messages, abandoned], "current_leaf_message_uuid": "m9"}


def _gemini(path, query, headers, form):
    if not re.fullmatch(r"(/u/1)?/_/BardChatUi/data/batchexecute", path) or form.get("at") != TOKEN:
        return None
    [[[call, arguments, *_]]] = json.loads(form["f.req"])
    chat, _, cursor, *_ = json.loads(arguments)
    if (call, query["rpcids"], chat, headers["X-Same-Domain"]) != ("hNvQHb", "hNvQHb", "c_1a2b", "1"):
        return None
    end = int(cursor.removeprefix("before")) if cursor else 5
    exchanges = [
        [[chat, f"r_{n}"], None, [[SAID[2 * n]]], [[[f"rc_{n}", [SAID[2 * n + 1]]]]], [1_790_000_000 + n, 0]]
        for n in reversed(range(max(0, end - 2), end))
    ]
    return gemini_frames(json.dumps([exchanges, f"before{end - 2}" if end > 2 else None]))


def gemini_frames(payload, *rest):
    frames = [json.dumps([["wrb.fr", "hNvQHb", payload, *rest], ["di", 99]]), json.dumps([["e", 4]])]
    return ")]}'\n\n" + "".join(f"{len(frame)}\n{frame}\n" for frame in frames)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        status, body, headers = self.server.sites.reply(self.headers["Host"], self.path, self.headers, sent)
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), "Cache-Control": "no-store", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


def _tls(folder):
    """Browsers insist on HTTPS for these names."""
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=mock"),
        datetime.now(UTC),
    )
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    (file := folder / "mock.pem").write_bytes(
        key.private_bytes(pem, form, serialization.NoEncryption())
        + certificate.sign(key, hashes.SHA256()).public_bytes(pem)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context
