"""From whatever a user downloaded, a file, a folder or a zip, to the parts of one meeting."""

from meetsum.exports.combine import Export, combine
from meetsum.exports.files import Bundle, files_of, is_our_output

__all__ = ["Bundle", "Export", "combine", "files_of", "is_our_output"]
