"""Bot walls. A wall says little, and says it in its own voice: a page that writes about walls does neither."""

import re

from pith.document import Block, Document
from pith.errors import Blocked
from pith.net.messages import Response

_LONGEST = 3000
"""Characters. Up to here two signs make a wall."""
_BARE = 400
"""Up to here one sign does."""
_TITLE_ONLY = 120
"""Up to here a title does, even with status 200. A reference page called "403 Forbidden" says more."""

_TITLE_BREAK = re.compile(" [-|–] ")
_HEADERS = ("cf-mitigated", "x-vercel-mitigated", "x-amzn-waf-action")
_TITLES = re.compile(
    r"\W*(?:just a moment|one moment,? please|one more step|attention required(?:! \| cloudflare)?|ddos-guard"
    r"|access denied(?: \|.*)?|access to this page has been denied|(?:403 )?forbidden|request rejected|blocked"
    r"|pardon our interruption|are you a (?:robot|human)|robot (?:check|or human)|(?:human|bot) verification"
    r"|verify(?:ing)? (?:that )?you are (?:a )?human|(?:vercel )?security check(?:point)?|client challenge|captcha"
    r"|checking your browser.*|making sure you.re not a bot|sucuri website firewall.*|radware (?:bot|captcha).*"
    r"|you(?: have|.ve) been blocked|请稍候|安全验证|百度安全验证|人机验证|访问验证|验证码|环境异常"
    r"|un instant|einen moment bitte|nur einen moment|un momento|один момент|しばらくお待ちください)\W*",
    re.IGNORECASE,
)
_SENTENCES = re.compile(
    r"(?:^|[.!?,，。] ?)(?:please )?(?:"
    r"checking (?:your browser|if the site connection is secure)|enable javascript and cookies to continue"
    r"|(?:verify(?:ing)?|confirm|prove|(?:we just need to )?mak(?:e|ing) sure) (?:that )?you(?: are|.re) "
    r"(?:(?:a )?human|not a (?:ro)?bot)"
    r"|\S+ needs to review the security of your connection|performing security verification"
    r"|this website (?:is using|uses) a security service|you(?: have|.ve) been blocked|press (?:&|and) hold to"
    r"|we.ve detected unusual activity from|click the box below to let us know|complete the following challenge"
    r"|complete the (?:security check|captcha)|enable js and disable any ad ?blocker|we.re verifying your browser"
    r"|our systems have detected unusual traffic|request unsuccessful\. incapsula|the requested url was rejected"
    r"|you don.t have permission to access \S+ on this server|as you were browsing,? something about your browser"
    r"|your request has been blocked|(?:cloudflare )?ray id:|reference #\d+\.[0-9a-f]+\."
    r"|请完成.{0,6}验证|正在(?:验证您是否是真人|进行安全)|当前环境异常|请?(?:拖动|按住).{0,4}滑块)",
    re.IGNORECASE | re.MULTILINE,
)
# Only what a challenge itself loads. The same vendors put other scripts on the pages that they let through.
_MARKUP = re.compile(
    rb"_cf_chl_opt|cf-browser-verification|cf-error-details|captcha-delivery\.com/[ci]\.js|id=.px-captcha"
    rb"|_Incapsula_Resource\?(?:CWUDNSAI|SWUDNSAI)|id=.anubis_challenge|sucuri_cloudproxy_js|window\.gokuProps"
    rb"|/errors/validateCaptcha|/_fs-ch-\w+/script\.js|/_sec/(?:cp_challenge|verify)|/ddos-guard/js-challenge"
)


def is_wall(document: Document, response: Response | None = None) -> bool:
    if response and any(name in response.headers for name in _HEADERS):
        return True
    size = sum(len(block.text) for block in document.blocks)
    is_html = not response or document.media_type == "text/html"
    if size > (_LONGEST if is_html else _BARE):
        return False
    prose = "\n".join(block.text for block in document.blocks if _is_own_voice(block))
    markup = _MARKUP.search(response.body) if response else None
    is_quoted = markup and any(markup[0].decode("latin-1") in block.text for block in document.blocks)
    signs = bool(markup and not is_quoted) + len({sentence.lower() for sentence in _SENTENCES.findall(prose)})
    if any(map(_TITLES.fullmatch, (document.title, *_TITLE_BREAK.split(document.title)))):
        signs += bool(signs) or size <= _TITLE_ONLY or not (response and response.ok)
    return signs >= (1 if size <= _BARE and is_html else 2)


def _is_own_voice(block: Block) -> bool:
    return block.kind not in ("code", "table", "item") and not block.markdown.startswith(">")


def failure(response: Response) -> Blocked:
    return Blocked(f"Blocked: the site answered with a bot check (HTTP {response.status}). Use another source.")
