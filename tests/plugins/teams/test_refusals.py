import httpx
import pytest

from meetsum.errors import NotNow, ServiceError
from meetsum_teams.service.refusals import Need, refusal


@pytest.mark.parametrize(
    ("status", "code", "kind"), [(401, "InvalidAuthenticationToken", NotNow), (403, "Forbidden", ServiceError)]
)
def test_a_refused_token_is_tried_again_later_and_a_missing_permission_is_not(status, code, kind):
    response = httpx.Response(status, json={"error": {"code": code, "message": ""}})
    assert type(refusal(response, Need("read the meeting", "OnlineMeetings.Read.All"))) is kind
