"""One HTTP request that can be abandoned at any moment."""

import asyncio
import os
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import httpx
import truststore

from pipeline.llm.endpoint import Endpoint
from pipeline.llm.errors import Cancelled, ModelError, Passing
from pipeline.llm.wires.wire import Request

_CONNECT_SECONDS = 10.0
_POLL_SECONDS = 0.05


def post(endpoint: Endpoint, request: Request, timeout: float, cancelled: Callable[[], bool]) -> httpx.Response:
    """Only an asynchronous request can hang up mid-way, which is what stops a server from working on.

    It gets a thread of its own because the caller's may have an event loop already.
    """
    left = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            exchange = _unless(lambda: left.is_set() or cancelled(), endpoint, request, timeout)
            return pool.submit(asyncio.run, exchange).result()
        finally:
            left.set()  # after Ctrl-C


async def _unless(stop: Callable[[], bool], endpoint: Endpoint, request: Request, timeout: float) -> httpx.Response:
    sending = asyncio.create_task(_send(endpoint, request, timeout))
    while not sending.done():
        if stop():
            raise Cancelled  # asyncio.run then cancels the task
        await asyncio.wait([sending], timeout=_POLL_SECONDS)
    return sending.result()


async def _send(endpoint: Endpoint, request: Request, timeout: float) -> httpx.Response:
    certificates = _certificates(endpoint)
    try:
        # A proxy would take text meant for this machine off it, and a redirect to a host that nobody agreed to.
        client = httpx.AsyncClient(
            timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            trust_env=not endpoint.is_loopback,
            follow_redirects=False,
            verify=certificates,
        )
    except (ImportError, ValueError, httpx.InvalidURL):
        raise ModelError("the proxy that the environment names cannot be used; only HTTP proxies can") from None
    try:
        async with client, asyncio.timeout(timeout):
            return await client.post(endpoint.url + request.path, headers=request.headers, json=request.body)
    except TimeoutError:
        raise Passing(f"there was no answer within {timeout:g} seconds") from None
    except httpx.ConnectError as error:
        if _is_about_a_certificate(error):
            advice = "add its issuer to the system's certificates, or name the issuer's file in SSL_CERT_FILE"
            raise ModelError(f"the server's certificate is not trusted ({error}); {advice}") from None
        if endpoint.is_loopback:
            raise ModelError("no connection could be made; is the server running?") from None
        raise Passing(f"no connection could be made ({error})") from None
    except httpx.HTTPError as error:
        raise Passing(f"the connection failed ({type(error).__name__})") from None


def _certificates(endpoint: Endpoint) -> ssl.SSLContext:
    """The system's, which hold those of a company's proxy, unless the environment names others."""
    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    if not (file or folder) or not endpoint.url.startswith("https:"):
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=file or None, capath=folder or None)
    except OSError as error:
        raise ModelError(f"SSL_CERT_FILE names {file}, which gives no certificates ({error.strerror})") from None


def _is_about_a_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
