"""Database URLs, and their spelling without secrets."""

from urllib.parse import parse_qsl, urlencode

_SECRET_OPTIONS = ("pass", "pwd", "secret", "token")


def public_url(url: str) -> str:
    """The URL without its password, whether that is before the host or an option."""
    scheme, _, rest = url.partition("://")
    before_options = rest.partition("?")[0]
    # A password that was typed with a bare `@`, `/` or `?` in it ends at the last `@`.
    has_login = "@" in before_options or (
        "@" in rest and "=" not in rest.rpartition("@")[0].partition("?")[2]
    )
    if has_login and not rest.startswith("/"):
        end = (before_options if "@" in before_options else rest).rindex("@")
        rest = f"{rest[:end].partition(':')[0]}{rest[end:]}"
    place, _, query = rest.partition("?")
    options = [pair for pair in parse_qsl(query) if not any(s in pair[0].lower() for s in _SECRET_OPTIONS)]
    return f"{scheme}://{place}" + (f"?{urlencode(options, safe='/')}" if options else "")
