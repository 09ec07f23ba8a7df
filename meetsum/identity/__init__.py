"""Who is who, and what things are called."""

from meetsum.identity.faces import faces_of_speakers, match_faces
from meetsum.identity.glossary import correct_terms, terms_in
from meetsum.identity.platform import name_voices, with_attendees, with_speakers
from meetsum.identity.remembered import name_remembered, open_to_naming
from meetsum.identity.renaming import identify, rename
from meetsum.identity.respelling import correct_as_told
from meetsum.identity.spoken_names import infer_names, is_anonymous
from meetsum.identity.tags import name_from_tags, terms_shown

__all__ = [
    "correct_as_told",
    "correct_terms",
    "faces_of_speakers",
    "identify",
    "infer_names",
    "is_anonymous",
    "match_faces",
    "name_from_tags",
    "name_remembered",
    "name_voices",
    "open_to_naming",
    "rename",
    "terms_in",
    "terms_shown",
    "with_attendees",
    "with_speakers",
]
