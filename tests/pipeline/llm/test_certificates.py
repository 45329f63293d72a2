"""A loopback server whose certificate only its own company would trust."""

import ipaddress
import ssl
import sys
import threading
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from pipeline.llm.errors import ModelError
from tests.model_server import ModelServer, answer
from tests.pipeline.llm.test_wires import FOUND, ask


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(variable, raising=False)
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Company")
    now, day = datetime.now(UTC), timedelta(days=1)
    addresses = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(addresses, critical=False).sign(key, hashes.SHA256())
    path = tmp_path / "company.pem"
    path.write_bytes(
        signed.public_bytes(Encoding.PEM) + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    return path


@pytest.fixture
def secure(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with ModelServer() as running:
        running.socket = context.wrap_socket(running.socket, server_side=True)
        running.url = running.url.replace("http:", "https:")
        running.script(answer(FOUND))
        threading.Thread(target=running.serve_forever, args=(0.005,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.mark.skipif(sys.platform != "linux", reason="stands in for OpenSSL's store")
def test_the_systems_certificates_are_trusted(secure, certificate, monkeypatch):
    monkeypatch.setattr("truststore._openssl._CA_FILE_CANDIDATES", [str(certificate)])
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: ssl.DefaultVerifyPaths(*[None] * 6))
    assert ask(secure).items


def test_the_certificates_that_the_environment_names_are_trusted(secure, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert ask(secure).items


def test_an_unknown_certificate_stops_at_once_with_advice(secure):
    lines = []
    with pytest.raises(ModelError, match=r"not trusted.*SSL_CERT_FILE"):
        ask(secure, progress=lines.append)
    assert lines == secure.requests == []


def test_a_missing_certificate_file_is_named_and_matters_only_to_https(secure, server, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    with pytest.raises(ModelError, match=r"SSL_CERT_FILE names .*gone\.pem"):
        ask(secure)
    server.script(answer(FOUND))
    assert ask(server).items
