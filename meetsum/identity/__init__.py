"""Who is who, and what things are called."""

from meetsum.identity.faces import match_faces
from meetsum.identity.glossary import correct_terms, terms_in
from meetsum.identity.renaming import identify, relabel, rename
from meetsum.identity.spoken_names import infer_names

__all__ = ["correct_terms", "identify", "infer_names", "match_faces", "relabel", "rename", "terms_in"]
