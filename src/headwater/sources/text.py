"""From a saved file's bytes to its text."""

from charset_normalizer import from_bytes

# In order of preference. Left to guess among all code pages, the library misreads short files.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]

NOT_TEXT = "this is not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark; save it as UTF-8"


def decode(data: bytes) -> str | None:
    """The text, with LF line ends; None when the bytes are not text."""
    # The thresholds turn off its judgement of what looks like prose, which code does not.
    matches = from_bytes(
        data,
        steps=1,
        chunk_size=16,
        threshold=1e9,
        language_threshold=1.1,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    match = min(matches, key=lambda found: _ENCODINGS.index(found.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n")
