"""Where Chromium is, and how it is started."""

import os
import shutil
import sys
from pathlib import Path

_NAMES = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "brave-browser"),
    *(f"/Applications/{app}.app/Contents/MacOS/{app}" for app in ("Google Chrome", "Chromium", "Microsoft Edge")),
    *(
        rf"{folder}\{program}"
        for program in (r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe")
        for folder in ("%ProgramFiles%", "%ProgramFiles(x86)%", "%LocalAppData%")
    ),
)
# The browser has no network of its own: no host resolves, not even a literal address. pith answers its requests.
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-features=MediaRouter,WebRtcHideLocalIpsWithMdns",
)
_QUIET = (
    *("--headless", "--remote-debugging-port=0", "--no-first-run", "--no-startup-window", "--mute-audio"),
    *("--disable-gpu", "--disable-extensions", "--disable-sync", "--disable-background-networking"),
    *("--disable-component-update", "--disable-breakpad", "--disable-dev-shm-usage", "--block-new-web-contents"),
    *("--password-store=basic", "--use-mock-keychain", "--window-size=1280,2000"),
    "--js-flags=--max-old-space-size=1024",
)


def find(chosen: str = "") -> str | None:
    names = [str(Path(chosen).expanduser())] if chosen else map(os.path.expandvars, _NAMES)
    return next(filter(None, map(shutil.which, names)), None)


def flags() -> tuple[str, ...]:
    is_root = sys.platform == "linux" and os.geteuid() == 0  # Chromium has no sandbox for root, as in containers.
    return (*_NO_NETWORK, *_QUIET, *(["--no-sandbox"] if is_root else []))
