"""Link targets: absolute, and only where they are worth their bytes."""

import re

import ada_url

MAX_LENGTH = 500
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid|msclkid|mc_[ce]id)=[^&#]*&?")
_PLAIN = re.compile(r"https?://[A-Za-z0-9_/.~%#:@+,;=?&!*-]*").fullmatch
_BREAKS_MARKDOWN = re.compile(r"[() |`\\]")


class Links:
    """Resolves the links of one page."""

    def __init__(self, url: str, base: str) -> None:
        self.page = _join(url, "").partition("#")[0]
        self.base = _join(url, base) or self.page
        self.origin = _join(self.base, "/")[:-1]

    def target(self, href: str) -> str:
        """Where a link leads. Empty if that is this page, a script, a payload or too long to be of use."""
        if href[:1] == "#" or len(href) > MAX_LENGTH:
            return ""
        url = self.origin + href if href[:1] == "/" and href[1:2] != "/" else href
        if not (_PLAIN(url) and "/." not in url):
            url = _join(self.base, href)
            if not url.startswith(("https://", "http://", "mailto:", "ftp://")):
                return ""
            url = _BREAKS_MARKDOWN.sub(lambda sign: f"%{ord(sign[0]):02X}", url)
        if "?" in url:
            url = _TRACKING.sub("", url).replace("?#", "#").replace("&#", "#").rstrip("?&")
        is_this_page = url == self.page or ("#" in url and url.partition("#")[0] == self.page)
        return "" if is_this_page or len(url) > 2 * MAX_LENGTH else url


def _join(base: str, href: str) -> str:
    try:
        return ada_url.join_url(base or href, href)
    except ValueError:
        return ""
