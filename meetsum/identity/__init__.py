"""Who is who, and what things are called."""

from meetsum.identity.glossary import correct_terms, terms_in
from meetsum.identity.renaming import identify, rename
from meetsum.identity.spoken_names import infer_names

__all__ = ["correct_terms", "identify", "infer_names", "rename", "terms_in"]
