"""Frames per second on a 50 by 50 maze, in a real window: python -m benchmarks.window_speed"""

from __future__ import annotations

import time
from pathlib import Path

from benchmarks.measure import heading, row, verdict
from blindrobot.planners import find_plan
from maze import Maze
from maze_window import application
from maze_window.player import Player

FRAMES = 200


def main() -> None:
    maze = Maze(Path(__file__).with_name("ladder") / "scatter50a.maz")
    app = application()
    player = Player(maze, find_plan(maze, seconds=1).path)
    player.follow(min(maze.floor_squares()))
    player.show()
    heading("window", "frames a second", "times the 30 needed", "target")
    for size in ((820, 760), (1900, 1100)):
        player.resize(*size)
        began = time.perf_counter()
        for frame in range(FRAMES):
            player.seek((frame + 0.5) / FRAMES)  # the first move, when all 1,750 dots are there
            player.repaint()
            app.processEvents()
        rate = FRAMES / (time.perf_counter() - began)
        row(f"{size[0]} by {size[1]}", f"{rate:.0f}", f"{rate / 30:.1f}", verdict(rate >= 30))


if __name__ == "__main__":
    main()
