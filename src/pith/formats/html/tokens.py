"""The words that a page uses in its markup and its text. The model has a weight for each that it knows."""

import re
from collections.abc import Iterable
from itertools import repeat
from string import ascii_letters
from typing import NamedTuple

import numpy as np

from pith.formats.html.layout import Array, Layout, integers

_HUMP = re.compile(rb"([A-Z][a-z])")
_WORD_BYTES = bytes(byte if chr(byte) in ascii_letters + "\0<?:$" else 32 for byte in range(256)).lower()
_OPENING = 40  # Characters. What a block is shows in how it starts.

# The training pages are English, so the stock phrases of Chinese and Japanese sites are read as their English twins.
_STOCK_PHRASES = {
    "copyright rights reserved": "版权 版權 著作権 ICP备 公网安备 無断転載 转载 轉載 免责声明",
    "related": "相关文章 相关阅读 相关新闻 相关推荐 相關文章 延伸閱讀 関連記事 関連ニュース",
    "recommended": "推荐阅读 猜你喜欢 あわせて読みたい",
    "popular": "热门 熱門 排行 人気記事 ランキング おすすめ記事",
    "comments": "评论 評論 留言 コメント",
    "reply": "回复 回覆 返信",
    "share": "分享 シェア 点赞 收藏 ツイート",
    "previous": "上一篇 上一页 上一頁 前の記事 前へ",
    "next": "下一篇 下一页 下一頁 次の記事 次へ",
    "login": "登录 登入 注册 ログイン 会員登録",
    "subscribe": "订阅 訂閱 扫码 关注我们 購読 メルマガ",
    "privacy policy": "隐私 隱私 プライバシー 利用規約",
    "contact us": "联系我们 聯絡我們 关于我们 お問い合わせ 会社概要",
    "home": "首页 首頁 当前位置 ホーム トップページ",
    "advertisement": "广告 廣告 広告 スポンサー",
    "tags": "标签 標籤 タグ カテゴリ",
    "author": "责任编辑 责编 作者 著者",
    "published": "发布时间 发表于 公開日 投稿日 更新日",
    "read more": "阅读全文 查看更多 続きを読む もっと見る",
    "table contents": "目录 目錄 目次",
}
_ENGLISH = {phrase: f" {english} " for english, phrases in _STOCK_PHRASES.items() for phrase in phrases.split()}
_STOCK_PHRASE = re.compile("|".join(_ENGLISH))


class Bags:
    """A bag of tokens for each of many owners. One call splits them all, which is what makes this quick."""

    def __init__(self, text: bytes, owners: Array) -> None:
        self.tokens = text.translate(_WORD_BYTES).split()
        """Each bag's tokens, then a NUL."""
        self.owners = owners
        """For each owner, the number of its bag."""

    def numbered(self, vocabulary: dict[bytes, int]) -> tuple[Array, Array]:
        """The bag and the number of each token. NUL is number 0 and unknown tokens are number 1."""
        numbers = np.fromiter(map(vocabulary.get, self.tokens, repeat(1)), int, len(self.tokens))
        ends = numbers == 0
        return ends.cumsum() - ends, numbers

    def scores(self, vocabulary: dict[bytes, int], weights: Array) -> Array:
        """Each owner's total by each row of `weights`."""
        bags, numbers = self.numbered(vocabulary)
        return np.array([np.bincount(bags, row.take(numbers)) for row in weights]).take(self.owners, 1)


class Tokens(NamedTuple):
    markup: Bags
    text: Bags
    topic: Array


def of_page(layout: Layout) -> Tokens:
    text = _of_text(layout)
    subject = Bags(f"{layout.title} {layout.description}".encode(), layout.index).tokens
    bags, numbers = text.numbered({word: 2 for word in subject if len(word) > 3} | {b"\0": 0})
    return Tokens(_of_markup(layout), text, np.array([np.bincount(bags, numbers == 2), np.bincount(bags)]))


def _of_markup(layout: Layout) -> Bags:
    """Tags and the pieces of classes, ids and roles: for each box, then for each block's inline elements."""
    distinct: dict[str, int] = {}
    owners = integers([distinct.setdefault(name, len(distinct)) for name in layout.names + layout.inline_names])
    pieces = _HUMP.split(_joined(distinct, 120).encode(errors="replace"))
    pieces[1::2] = [b" " + hump for hump in pieces[1::2]]
    return Bags(b"".join(pieces), owners)


def _of_text(layout: Layout) -> Bags:
    """The opening words of each block."""
    openings = _joined(layout.texts, _OPENING)
    if layout.is_unspaced:
        openings = _STOCK_PHRASE.sub(lambda phrase: _ENGLISH[phrase[0]], openings)
    return Bags(openings.replace("©", " copyright ").encode(), layout.index)


def _joined(texts: Iterable[str], length: int) -> str:
    return " \0 ".join([text[:length] for text in texts]) + " \0"
