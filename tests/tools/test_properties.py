"""What holds for any page and any budget."""

import asyncio
import re

from hypothesis import given
from hypothesis import strategies as st

import pith
from pith.reply.excerpt import Excerpt
from pith.reply.frame import Footer, Source
from pith.reply.pages import from_offset
from pith.settings import Settings
from pith.tools.budget import Overlaps, Seat, seat_together
from tests.support.host import inside, next_offset

words = st.sampled_from(["socket ", "timeout. ", "连接超时。", "é", "👩‍💻", "x" * 40, "\n", "`a` "])
runs = st.builds(
    lambda parts, times: "".join(parts) * times, st.lists(words, min_size=1, max_size=6), st.integers(1, 60)
)
shapes = st.sampled_from(["{}", "## {}", "- {}", "```\n{}\n```", "| a | b |\n|---|---|\n| {} | 2 |"])
markdown = st.lists(st.builds(str.format, shapes, runs), max_size=12).map("\n\n".join)


@st.composite
def documents(draw):
    kind, url = (
        draw(st.sampled_from(["text/markdown", "text/plain"])),
        "https://a.example/" + "p" * draw(st.integers(0, 3000)),
    )
    document = pith.extract(draw(markdown) + "end", url=url, media_type=kind)
    document.title = draw(runs)
    return document


footers = st.builds(
    Footer,
    notes=st.lists(st.just("A note. " * 20), max_size=4),
    next_call=st.just(lambda **given: f"go({', '.join(f'{name}={value}' for name, value in given.items())})"),
    files=st.lists(st.just("/some/" + "long/" * 20), max_size=2),
)


@given(documents(), footers, st.integers(1024, 6000))
def test_offsets_tile_the_page_within_the_budget(document, footer, budget):
    offset = 0
    while offset is not None:
        text = from_offset([Source(document)], footer, budget, offset, with_outline=not offset).text
        assert len(text.encode()) <= budget
        start, offset = offset, next_offset(text)
        assert offset is None or offset > start
        expected = document.markdown[start:offset]
        shown = inside(text).split("\n", 2)[2]
        assert shown.startswith(expected)
        assert re.fullmatch(r"\n{0,2}(Outline of the rest.*)?", shown[len(expected) :], re.DOTALL)


@given(
    st.lists(documents(), min_size=1, max_size=6),
    footers,
    st.integers(400, 9000),
    st.sampled_from(["socket", "超时", "pizza"]),
    runs,
)
def test_no_excerpt_exceeds_its_budget(documents, footer, budget, question, preface):
    sources = [Source(document, number) for number, document in enumerate(documents, 1)]
    for otherwise in ("outline", "beginning"):
        assert len(Excerpt(sources, question, otherwise, preface).write(footer, budget).text.encode()) <= budget


@given(
    st.lists(st.tuples(st.booleans(), st.integers(1024, 51_200), st.floats(0, 1)), min_size=1, max_size=40),
    st.randoms(),
)
def test_a_turn_is_shared_fairly_in_any_order(calls, rng):
    seats = [Seat(is_search, wish) for is_search, wish, _ in calls]
    seat_together(seats)
    for seat, (*_, used) in rng.sample(list(zip(seats, calls, strict=True)), len(seats)):
        limit = seat.limit(Settings())
        assert min(seat.wish, (16 if seat.is_search else 50) * 1024 // len(seats)) <= limit <= seat.wish
        seat.spent = int(limit * used)
    assert sum(seat.spent for seat in seats) <= 50 * 1024
    assert sum(seat.spent for seat in seats if seat.is_search) <= 16 * 1024


def test_calls_that_do_not_overlap_do_not_share():
    async def limits(overlaps):
        async with overlaps.seat() as slow:
            async with overlaps.seat() as quick:
                shared, quick.spent = quick.limit(Settings()), 10 * 1024
            left = slow.limit(Settings())
        async with overlaps.seat() as later:
            return shared, left, later.limit(Settings())

    assert asyncio.run(limits(Overlaps())) == (25 * 1024, 40 * 1024, 50 * 1024)


def test_instant_calls_that_arrive_together_still_share():
    async def spend(overlaps, turns_late):
        for _ in range(turns_late):
            await asyncio.sleep(0)
        async with overlaps.seat() as seat:
            seat.spent = seat.limit(Settings())
            return seat.spent

    async def together(overlaps):
        return await asyncio.gather(*(spend(overlaps, late) for late in range(8)))

    assert asyncio.run(together(Overlaps())) == [50 * 1024 // 8] * 8
