"""Send minutes through a mail server, step by step, so that a failure tells whether they can have arrived."""

import logging
import os
import smtplib
import ssl
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

from meetsum.plugin import (
    Letter,
    NotNow,
    ServiceError,
    SettingsError,
    Uncertain,
    is_loopback,
    letter_mail,
    secret,
    sender_address,
)

TLS_PORT = 465  # any other starts in the clear, and turns to TLS by STARTTLS
TIMEOUT_S = 60

_log = logging.getLogger(__name__)


def sender() -> Callable[[Letter], None]:
    host, author = secret("SMTP_HOST"), secret("SMTP_FROM")
    sender_address(author)
    port = os.environ.get("SMTP_PORT") or "587"
    if not port.isdecimal() or not 0 < int(port) < 2**16:
        raise SettingsError(f"SMTP_PORT is {port!r}. Give a number, such as 587 or 465.")
    logs_in = os.environ.get("SMTP_USER") or os.environ.get("SMTP_PASSWORD")
    login = (secret("SMTP_USER"), secret("SMTP_PASSWORD")) if logs_in else None
    if login and not "".join(login).isascii():
        raise SettingsError("SMTP_USER and SMTP_PASSWORD may hold ASCII alone. Use an app password.")
    return _Server(host, int(port), author, login).send


@dataclass(frozen=True)
class _Server:
    host: str
    port: int
    author: str
    login: tuple[str, str] | None = field(repr=False)

    def send(self, letter: Letter) -> None:
        mail = letter_mail(letter, self.author)
        with ExitStack() as stack:
            try:
                smtp = self._connect()
                stack.callback(_hang_up, smtp)
                self._sign_in(smtp)
                self._address(smtp, letter.recipients)
            except smtplib.SMTPResponseException as error:
                raise self._refusal(error.smtp_code, error.smtp_error) from None
            except ssl.SSLCertVerificationError as error:
                advice = "Check SMTP_HOST, or name your own authority in SSL_CERT_FILE."
                raise ServiceError(f"{self.host}: Untrusted certificate ({error.verify_message}). {advice}") from None
            except OSError as error:
                raise NotNow(f"{self.host}: No answer on port {self.port} ({error}). Nothing was sent.") from None
            self._hand_over(smtp, mail.as_bytes())

    def _connect(self) -> smtplib.SMTP:
        if self.port == TLS_PORT:
            return smtplib.SMTP_SSL(self.host, self.port, timeout=TIMEOUT_S, context=ssl.create_default_context())
        return smtplib.SMTP(self.host, self.port, timeout=TIMEOUT_S)

    def _sign_in(self, smtp: smtplib.SMTP) -> None:
        smtp.ehlo_or_helo_if_needed()
        # A relay on this machine often has a self-signed certificate, and without a password needs none.
        if self.port != TLS_PORT and (not is_loopback(self.host) or (self.login and smtp.has_extn("starttls"))):
            if not smtp.has_extn("starttls"):
                raise ServiceError(f"{self.host}: Port {self.port} offers no TLS. Set SMTP_PORT to one that does.")
            smtp.starttls(context=ssl.create_default_context())
            smtp.ehlo_or_helo_if_needed()
        if not self.login:
            return
        try:
            smtp.login(*self.login)
        except smtplib.SMTPAuthenticationError as error:  # its words may repeat the password
            raise self._refusal(error.smtp_code, "", "Check SMTP_USER and SMTP_PASSWORD.") from None
        except smtplib.SMTPServerDisconnected:
            raise
        except smtplib.SMTPException:
            raise ServiceError(f"{self.host}: It takes no password. Unset SMTP_USER and SMTP_PASSWORD.") from None

    def _address(self, smtp: smtplib.SMTP, recipients: tuple[str, ...]) -> None:
        code, words = smtp.mail(sender_address(self.author).addr_spec)
        if code != 250:
            raise self._refusal(code, words, "Check SMTP_FROM, and that SMTP_USER may send as it.")
        refusals, addresses = [], dict.fromkeys(recipients)
        for address in addresses:
            code, words = smtp.rcpt(address)
            if code not in (250, 251):
                refusals.append(self._refusal(code, words, f"{address} does not get the minutes."))
                if isinstance(refusals[-1], NotNow):  # all wait, or the next try would reach the others twice
                    raise refusals[-1]
        if len(refusals) == len(addresses):
            raise refusals[0]
        for refusal in refusals:
            _log.warning("%s", refusal)

    def _hand_over(self, smtp: smtplib.SMTP, mail: bytes) -> None:
        try:
            code, words = smtp.data(mail)
        except smtplib.SMTPDataError as error:
            raise self._refusal(error.smtp_code, error.smtp_error) from None
        except OSError:
            code, words = 0, b""
        if code >= 400:
            raise self._refusal(code, words)
        if code != 250:
            raise Uncertain(f"{self.host}: The line broke while the mail was sent. Ask whether it arrived.")

    def _refusal(self, code: int, words: bytes | str, advice: str = "Nothing was sent.") -> ServiceError:
        said = words.decode(errors="replace") if isinstance(words, bytes) else words
        answer = " ".join(f"{code} {said}".split())[:200]
        return (ServiceError if code >= 500 else NotNow)(f"{self.host}: The server answered {answer!r}. {advice}")


def _hang_up(smtp: smtplib.SMTP) -> None:
    with suppress(OSError):  # the outcome is known by now
        smtp.quit()
    smtp.close()
