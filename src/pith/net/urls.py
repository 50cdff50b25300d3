"""URLs, read as a browser reads them."""

import re

from ada_url import URL

from pith.errors import InvalidArgument, Refused, TooLarge
from pith.text import one_line, shorten

MAX_URL_LENGTH = 16_384

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?://)?(localhost|\[[\da-f:.]+\]|[\w-]+(?:\.[\w-]+)+)(:\d+)?([/?#].*)?", re.IGNORECASE)
# Endings that mean a file more often than a site, even where they are also a country's domain.
_FILE_ENDINGS = frozenset(
    "c cc cfg conf cpp cs css csv doc docx epub gif go gz h htm html ini ipynb java jpeg jpg js json jsx kt lock log "
    "md mdx pdf php pl png pptx py rb rs rst sh sql svg swift tar tex toml ts tsx txt vue xlsx xml yaml yml zip".split()
)
_TRACKING = re.compile(r"(utm_\w+|gclid|fbclid|msclkid|srsltid)=")
_SITE_NAME = re.compile(r"(www|docs)\.[\w-]+\.")
_SITES_LIKE_FILES = frozenset({"docs.rs", "lib.rs", "tokio.rs", "serde.rs", "bun.sh", "brew.sh", "astral.sh"})


def parse(url: str, base: str | None = None) -> URL:
    """An http or https URL, or the reason why it is not one."""
    if len(url) > MAX_URL_LENGTH:
        raise TooLarge(f"The URL is longer than the limit of {MAX_URL_LENGTH:,} characters.")
    try:
        parsed = URL(url, base)
    except ValueError:
        shown = shorten(one_line(url.rpartition("@")[2]), 80)
        raise InvalidArgument(f'"{shown}" is not a web address. Give a whole URL, starting with https://.') from None
    if parsed.protocol not in ("http:", "https:"):
        raise Refused("Refused address: only http and https URLs are read.")
    return parsed


def complete(typed: str) -> str:
    """Add the scheme that people and models leave out, unless what they typed could be a file name."""
    typed = typed.strip().removeprefix("<").removesuffix(">")
    bare = _BARE_HOST.fullmatch(typed)
    if not bare or _SCHEME.match(typed):
        return typed
    host, port, rest = bare[1].lower(), bare[2], bare[3]
    is_site = "/" in (rest or "").partition("#")[0] or host in _SITES_LIKE_FILES or _SITE_NAME.match(host)
    if not is_site and host.rpartition(".")[2] in _FILE_ENDINGS:
        return typed
    is_local = host == "localhost" or host.startswith("[") or host.replace(".", "").isdigit()
    return f"{'http' if is_local and port != ':443' else 'https'}://{typed.removeprefix('//')}"


def is_address(typed: str) -> bool:
    """Whether this is meant as a URL rather than as a file's name. `C:` is a drive."""
    scheme = _SCHEME.match(complete(typed))
    return bool(scheme and scheme.end() > 2)


def host_of(url: URL) -> str:
    """The host with no IPv6 brackets or final dot."""
    return url.hostname.strip("[]").rstrip(".")


def port_of(url: URL) -> int:
    return int(url.port or (443 if url.protocol == "https:" else 80))


def is_within(host: str, domain: str) -> bool:
    return host == domain or host.endswith(f".{domain}")


def without_login(url: URL) -> str:
    """The URL as it may be shown."""
    if not url.username and not url.password:
        return url.href
    return f"{url.origin}{url.pathname}{url.search}{url.hash}"


def page_of(url: str) -> str:
    """The URL without its fragment, unless that names a whole view of a script-built site."""
    page, _, fragment = url.partition("#")
    return url if fragment.startswith(("/", "!")) else page


def identity(url: str) -> str:
    """What the spellings of one page have in common: no scheme, `www.`, final slash or tracking."""
    parsed = parse(page_of(url))
    query = "&".join(part for part in parsed.search[1:].split("&") if not _TRACKING.match(part))
    return f"{parsed.host.removeprefix('www.')}{parsed.pathname.rstrip('/')}?{query}{parsed.hash}"
