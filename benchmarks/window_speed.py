"""The player's frames, and the Search tab's steps: python -m benchmarks.window_speed"""

from __future__ import annotations

import time
from pathlib import Path
from statistics import median

from benchmarks.measure import heading, row
from blindrobot.planners import find_plan
from blindrobot.watch.search.recording import record
from blindrobot.watch.search.replay import Replay
from blindrobot.watch.search.view import SearchView
from maze import Maze
from maze_player.player import Player
from maze_player.window import application

FRAMES = 200


def player_frames() -> None:
    maze = Maze(Path(__file__).with_name("ladder") / "scatter50a.maz")
    app = application()
    player = Player(maze, find_plan(maze, seconds=1).path)
    player.follow(min(maze.floor_squares()))
    player.show()
    heading("window", "frames a second", "times the 30 needed")
    for size in ((820, 760), (1900, 1100)):
        player.resize(*size)
        began = time.perf_counter()
        for frame in range(FRAMES):
            player.seek((frame + 0.5) / FRAMES)  # the first move, when all 1,750 dots are there
            player.repaint()
            app.processEvents()
        rate = FRAMES / (time.perf_counter() - began)
        row(f"{size[0]} by {size[1]}", f"{rate:.0f}", f"{rate / 30:.1f}")


def search_steps() -> None:
    """Half of the steps follow one another, and half are jumps, as when scrubbing."""
    app, view = application(), SearchView()
    view.resize(1900, 900)
    view.show()
    app.processEvents()
    heading("search", "steps", "s to record", "median ms", "slowest ms", "share of 50 ms")
    for name in ("small.maz", "maze1.maz", "maze2.maz"):
        began = time.perf_counter()
        view.load(replay := Replay(record(Maze(name), None, "box")))
        recording, times = time.perf_counter() - began, []
        for step in [
            *range(FRAMES),
            *range(0, replay.last, replay.last // FRAMES + 1),
            replay.last,
        ]:
            began = time.perf_counter()
            view.seek(step)
            app.processEvents()
            times.append(1000 * (time.perf_counter() - began))
        row(
            name,
            replay.last + 1,
            f"{recording:.1f}",
            f"{median(times):.0f}",
            f"{max(times):.0f}",
            f"{max(times) / 50:.2f}",
        )


if __name__ == "__main__":
    player_frames()
    search_steps()
