"""Constructed pages. The walls copy the titles, sentences and markup by which each vendor's is known."""

WORDS = "The timeout option takes a number of seconds and defaults to thirty."
ARTICLE = f"<!doctype html><title>Guide</title><main><h1>Timeouts</h1>{f'<p>{WORDS}</p>' * 5}</main>"
SHELL = '<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>'
WALLS = {
    "cloudflare": "<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript>"
    "<script>window._cf_chl_opt={}</script>",
    "datadome": "<title>shop.example</title><p>Please enable JS and disable any ad blocker</p>"
    '<script src="https://ct.captcha-delivery.com/c.js"></script>',
    "akamai": "<title>Access Denied</title><h1>Access Denied</h1>You don't have permission to access"
    ' "http://shop.example/" on this server.<p>Reference #18.6f4c1702.1700000000.1a2b3c</p>',
    "imperva": '<iframe src="/_Incapsula_Resource?CWUDNSAI=23">Request unsuccessful. Incapsula incident ID: 1</iframe>',
    "perimeterx": '<title>Shop</title><div id="px-captcha"></div>',
    "anubis": "<title>Making sure you're not a bot!</title><h1>Making sure you're not a bot!</h1>"
    f"<p>{'This server asks for proof of work to keep scrapers off. ' * 20}</p>",
    "bloomberg": "<title>News - Are you a robot?</title><h2>We've detected unusual activity from your network</h2>"
    f"<p>{'Make sure that your browser supports cookies. ' * 10}</p>",
    "duckduckgo": "<title>Search</title><p>Please complete the following challenge.</p>",
    "chinese": "<title>安全验证</title><p>请完成下方验证后继续操作</p>",
}
WALL = WALLS["cloudflare"]
