"""Send minutes from one Microsoft 365 mailbox."""

import base64
from collections.abc import Callable
from email.message import EmailMessage

from meetsum.plugin import Letter, ServiceError, letter_mail, secret, sender_address
from meetsum_teams.service.graph import Graph, segment
from meetsum_teams.service.refusals import MAIL, Need, refusal
from meetsum_teams.service.tokens import credentials

MAX_REQUEST_BYTES = 4_000_000  # Graph's limit


def mail_sender() -> Callable[[Letter], None]:
    sender = secret("TEAMS_MAIL_FROM")
    mailbox = sender_address(sender).addr_spec
    credentials()  # a missing one shows now, and not after a meeting is summarized
    graph, need = Graph(), Need("send the mail", MAIL, "TEAMS_MAIL_FROM names no mailbox of this tenant.")

    def send(letter: Letter) -> None:
        url, body = graph.url(f"users/{segment(mailbox)}/sendMail"), _encoded(letter_mail(letter, sender))
        response = graph.client.send_once("POST", url, content=body, headers={"Content-Type": "text/plain"})
        if not response.is_success:
            raise refusal(response, need)

    return send


def _encoded(mail: EmailMessage) -> bytes:
    body = base64.b64encode(mail.as_bytes())
    if len(body) > MAX_REQUEST_BYTES and (text := mail.get_body(("plain",))):
        words = text.get_content()
        mail.clear_content()  # the words alone, without the pictures
        mail.set_content(words)
        body = base64.b64encode(mail.as_bytes())
    if len(body) > MAX_REQUEST_BYTES:
        raise ServiceError("Teams: cannot send the mail. It passes Graph's 4 MB; deliver it by SMTP or to a folder.")
    return body
