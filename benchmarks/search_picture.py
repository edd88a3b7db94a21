"""Redraw docs/searches.gif, and print its figures: python -m benchmarks.search_picture"""

from __future__ import annotations

from pathlib import Path

from PIL import Image, ImageDraw

from benchmarks.measure import heading, row
from blindrobot.routes.finder import find_route
from blindrobot.routes.gif import search_frames
from blindrobot.watch.plan_gif import encode_gif, with_one_palette
from maze import BUNDLED_MAZES

SEARCHES = {
    "breadth-first": {"method": "bfs"},
    "A*": {"method": "astar"},
    "A*, weight 3": {"method": "astar", "weight": 3},
    "greedy": {"method": "greedy"},
}
SIDE, GAP, FRAMES = 250, 10, 60


def main() -> None:
    file = BUNDLED_MAZES / "field50.map"
    routes = {name: find_route(file, (0, 49), (49, 0), **how) for name, how in SEARCHES.items()}
    longest = max(route.explored for route in routes.values())  # one clock for all four
    sheets = [Image.new("RGB", (4 * (SIDE + GAP) + GAP, SIDE + 60), "white") for _ in range(FRAMES)]
    heading("search", "cost", "explored")
    for column, (name, route) in enumerate(routes.items()):
        row(name, f"{route.cost:.2f}", f"{route.explored:,}")
        left = GAP + column * (SIDE + GAP)
        caption = f"{name}\ncost {route.cost:.2f}, explored {route.explored:,}"
        for sheet, frame in zip(sheets, search_frames(route, SIDE, FRAMES, longest)):
            sheet.paste(frame, (left, 50))
            pen = ImageDraw.Draw(sheet)
            pen.rectangle((left - 1, 49, left + SIDE, 50 + SIDE), outline="grey")
            pen.text((left, 6), caption, "black", font_size=15)
    frames = with_one_palette(sheets, sheets[-1])
    (Path(__file__).parent.parent / "docs/searches.gif").write_bytes(encode_gif(frames, 100))


if __name__ == "__main__":
    main()
