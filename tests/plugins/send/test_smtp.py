import socket
import ssl
from contextlib import ExitStack
from dataclasses import replace
from email import message_from_bytes

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from meetsum.errors import NotNow, ServiceError, SettingsError, Uncertain
from meetsum.hooks import hooks
from meetsum_send import smtp

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


class Inbox:
    """Answers as `faults` says for a step or a recipient; "drop" cuts the line."""

    def __init__(self, faults):
        self.faults, self.mails, self.logins = faults, [], []

    def answer(self, server, step):
        if self.faults.get(step) == "drop":
            server.transport.abort()
        return self.faults.get(step, "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos += [] if address in self.faults else [address]
        return self.answer(server, address)

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(envelope)
        return self.answer(server, "DATA")

    async def handle_QUIT(self, server, session, envelope):
        return self.answer(server, "QUIT")

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append(login)
        return AuthResult(success=login.password == b"sesame", handled=False)


@pytest.fixture
def port(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        number = free.getsockname()[1]
    for name, value in {"HOST": "127.0.0.1", "PORT": str(number), "FROM": "Minutes <m@example.org>"}.items():
        monkeypatch.setenv(f"SMTP_{name}", value)
    return number


@pytest.fixture
def serve(port):
    def start(faults=None, **options):
        inbox = Inbox(faults or {})
        server = Controller(inbox, "127.0.0.1", port, authenticator=inbox.authenticate, **options)
        server.start()
        stack.callback(server.stop)
        return inbox

    with ExitStack() as stack:
        yield start


@pytest.fixture
def certify(monkeypatch, tmp_path):
    """Treat the local server as a distant one that wants a password, and return what makes its TLS context."""
    monkeypatch.setattr(smtp, "is_loopback", lambda host: False)
    monkeypatch.setenv("SMTP_USER", "minutes")
    monkeypatch.setenv("SMTP_PASSWORD", "sesame")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    def context(name="127.0.0.1", is_trusted=True):
        made = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        (authority if is_trusted else trustme.CA()).issue_cert(name).configure_cert(made)
        return made

    return context


def send(letter):
    hooks().deliver(destination="smtp")(letter)


def failure(letter, kind):
    with pytest.raises(ServiceError) as caught:
        send(letter)
    assert caught.type is kind
    return str(caught.value)


def test_a_draft_reaches_its_recipient_alone_even_if_the_goodbye_fails(serve, letter):
    inbox = serve({"QUIT": "drop"})
    send(letter)
    [mail] = inbox.mails
    assert (mail.mail_from, mail.rcpt_tos) == ("m@example.org", ["ana@example.org"])
    assert message_from_bytes(mail.content)["Subject"] == "Draft minutes: Billing release"


def test_the_password_goes_over_starttls(serve, certify, letter):
    inbox = serve(tls_context=certify(), require_starttls=True, auth_required=True)
    send(letter)
    assert len(inbox.mails) == 1


def test_the_tls_port_is_encrypted_from_the_start(serve, certify, port, letter, monkeypatch):
    monkeypatch.setattr(smtp, "TLS_PORT", port)
    inbox = serve(ssl_context=certify(), auth_require_tls=False)
    send(letter)
    assert len(inbox.mails) == len(inbox.logins) == 1


@pytest.mark.parametrize("flaw", [None, {"is_trusted": False}, {"name": "other.example.org"}])
def test_a_server_without_verified_tls_gets_neither_password_nor_mail(serve, certify, letter, flaw):
    inbox = serve(tls_context=flaw and certify(**flaw), auth_require_tls=False)
    assert ("Untrusted certificate" if flaw else "no TLS") in failure(letter, ServiceError)
    assert inbox.mails == inbox.logins == []


def test_only_this_machine_counts_as_loopback():
    hosts = ["localhost", "127.0.0.1", "::1", "localhost.example.org", "127.0.0.1.example.org", "192.0.2.1"]
    assert [host for host in hosts if smtp.is_loopback(host)] == hosts[:3]


def test_a_wrong_password_is_named_but_not_shown(serve, certify, letter, monkeypatch):
    monkeypatch.setenv("SMTP_PASSWORD", "barley")
    serve(tls_context=certify())
    message = failure(letter, ServiceError)
    assert "SMTP_PASSWORD" in message and "barley" not in message


@pytest.mark.parametrize(
    ("step", "answer", "kind"),
    [
        ("ana@example.org", "drop", NotNow),
        ("ana@example.org", "450 Greylisted", NotNow),
        ("ana@example.org", "550 Unknown", ServiceError),
        ("DATA", "451 Busy", NotNow),
        ("DATA", "552 Too large", ServiceError),
        ("DATA", "drop", Uncertain),
    ],
)
def test_a_failure_tells_whether_the_mail_can_have_arrived(serve, letter, step, answer, kind):
    serve({step: answer})
    failure(letter, kind)


def test_a_server_that_is_down_is_tried_later(port, letter):
    assert "Nothing was sent" in failure(letter, NotNow)


def test_a_delayed_recipient_holds_all_back_but_an_unknown_one_does_not(serve, letter, caplog):
    letter = replace(letter, recipients=("ana@example.org", "ben@example.org"))
    inbox = serve({"ben@example.org": "450 Greylisted"})
    failure(letter, NotNow)
    inbox.faults["ben@example.org"] = "550 Unknown"
    send(letter)
    assert [mail.rcpt_tos for mail in inbox.mails] == [["ana@example.org"]]
    assert "ben@example.org does not get the minutes" in caplog.text


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [("HOST", "", "SMTP_HOST"), ("PORT", "x", "SMTP_PORT"), ("USER", "u", "SMTP_PASSWORD"), ("FROM", "me", "'me'")],
)
def test_a_bad_setting_is_refused_before_any_meeting(port, monkeypatch, name, value, words):
    monkeypatch.setenv(f"SMTP_{name}", value)
    with pytest.raises(SettingsError, match=words):
        hooks().deliver(destination="smtp")
