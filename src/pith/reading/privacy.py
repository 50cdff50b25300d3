"""Which URLs a third party may hear of."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from pith.net import guard, urls
from pith.settings import Settings

_CREDENTIAL = re.compile(
    r"//[^/?#\s]*@"  # A login, in this URL or in one that it carries.
    r"|[?&;#][^=&;#?/]{0,60}?(?:token|secret|passw|pwd|credential|signature|session|auth(?!or(?!i[sz]))|keys?(?![a-z])|accesskey"
    r"|(?<![a-z])(?:pw|sig|sid|pass|code|jwt|otp|ticket|hmac|sas|nonce|invite)s?(?![a-z])|sessid)[^=&;#?]{0,60}="
    r"|[?&=](?!(?:[a-z]{1,15}[-+_/]){3})[\w+/-]{32,}+=*(?:&|#|$)"  # A long value that is not made of words.
    r"|\beyJ[\w-]{8,}+\.|\b(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|sk[-_](?:live|proj|ant)|AKIA|AIza)[\w-]{12}"
    r"|/(?:webhooks?|hooks\.slack\.com/services|reset[-_]?password|password[-_]?reset|magic[-_]?link|tokens?|invite)"
    r"/(?:\w{1,20}/){0,2}\w{20}|/bot\d+:",
    re.IGNORECASE | re.ASCII,
)


async def are_public(addresses: Iterable[str], settings: Settings) -> bool:
    """Whether every one of these is on a public host and carries no credential."""
    parsed = [urls.parse(address) for address in set(addresses)]
    if any(_CREDENTIAL.search(form) for url in parsed for form in (url.href, unquote(unquote(url.href)))):
        return False
    return all([await guard.is_public(url, settings) for url in {url.origin: url for url in parsed}.values()])
