"""From the users and groups that someone lists to Entra's ids."""

import re
from collections.abc import Iterator, Sequence

from pydantic import Field

from meetsum.plugin import InputError
from meetsum_teams.service.graph import Graph, Record, literal, segment
from meetsum_teams.service.refusals import GROUPS, USERS, Need

GUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"


class Entry(Record):
    id: str
    kind: str = Field("", alias="@odata.type")


def user_ids(graph: Graph, users: Sequence[str], groups: Sequence[str]) -> list[str]:
    ids = [_id_of(graph, "user", user, "userPrincipalName", USERS) for user in users]
    ids += [member for group in groups for member in _members(graph, group)]
    return list(dict.fromkeys(ids))


def _members(graph: Graph, group: str) -> Iterator[str]:
    path = f"groups/{segment(_id_of(graph, 'group', group, 'displayName', GROUPS))}/transitiveMembers"
    need = Need(f"list the members of {group}", GROUPS, "No group has this id.")
    members = graph.every(path, Entry, need, params={"$select": "id", "$top": 999})
    return (member.id for member in members if member.kind == "#microsoft.graph.user")


def _id_of(graph: Graph, kind: str, name: str, field: str, permission: str) -> str:
    if re.fullmatch(GUID, name):
        return name.lower()  # so listing ids needs no permission to read the directory
    query = {"$select": "id", "$filter": f"{field} eq {literal(name)} or mail eq {literal(name)}"}
    found = list(graph.every(f"{kind}s", Entry, Need(f"look up the {kind} {name}", permission), params=query))
    if len(found) != 1:
        count = f"{len(found)} {kind}s are" if found else f"no {kind} is"
        raise InputError(f"Teams: {count} called {name}. Give the {kind}'s object id.")
    return found[0].id
