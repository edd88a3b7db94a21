"""Proofs, beside synchrowords: python -m benchmarks.proof_speed PEER_FOLDER [FIRST_SEED]

PEER_FOLDER holds a built copy of it, which is run as a program. This needs Linux.
"""

from __future__ import annotations

import json
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measure import heading, measure, row
from benchmarks.planning_speed import length
from blindrobot.planners import GiveUp, Plan, find_plan
from blindrobot.watch.random_mazes import corridors, scatter
from maze import MOVES, Maze

# Each kind of maze, its side, and how many.
KINDS = ((corridors, 13, 6), (corridors, 15, 7), (scatter, 11, 7), (scatter, 12, 20))
SECONDS = 60  # of processor time, after which either program is stopped


def run_peer(peer: Path, destinations: list[int], seconds: int) -> tuple[int | None, float]:
    """The shortest length if it proved one, and its processor time."""
    config = json.loads((peer / "configs/exact_reduce.json").read_bytes())
    config["algorithms"][-1]["config"]["max_memory_mb"] = "3500"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config").write_text(json.dumps(config))
        Path(folder, "input").write_text(
            " ".join(map(str, [4, len(destinations) // 4, *destinations]))
        )
        limited = f'ulimit -s unlimited -t {seconds}; exec ./synchro -c "$0/config" -f "$0/input"'
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run = subprocess.run(["bash", "-c", limited, folder], cwd=peer, capture_output=True)
        used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    bounds = re.findall(rb"word length: \[(\d+), (\d+)\]", run.stdout + run.stderr)
    was_stopped = run.returncode == 128 + signal.SIGKILL
    if not bounds and not was_stopped:
        raise OSError(f"synchrowords failed: {(run.stdout + run.stderr)[-500:]!r}")
    return next((int(low) for low, high in bounds[-1:] if low == high), None), used


def peers_proof(peer: Path, maze: Maze) -> tuple[int | None, float]:
    number = {square: n for n, square in enumerate(sorted(maze.floor_squares()))}
    run_peer(peer, [0] * 4 * len(number), 600)  # it compiles itself for each size; don't time that
    table = [number[maze.destination(square, move)] for square in number for move in MOVES]
    return run_peer(peer, table, SECONDS)


def our_proof(maze: Maze) -> tuple[Plan, float]:
    began = time.process_time()

    def stop_on_time(_: Plan) -> None:
        if time.process_time() - began > SECONDS:
            raise GiveUp("stopped")

    plan = find_plan(maze, planner="exact", seconds=None, report=stop_on_time)
    return plan, time.process_time() - began


def main(peer: Path, first_seed: int) -> None:
    heading("maze", "shortest", "synchrowords s", "our s", "ratio", "our MB")
    their_total = our_total = 0.0
    for make, side, count in KINDS:
        for maze in (make(side, seed) for seed in range(first_seed, first_seed + count)):
            (shortest, theirs), run = peers_proof(peer, maze), measure(our_proof, maze)
            plan, ours = run.result
            assert shortest is None or plan.lower_bound <= shortest <= length(maze, plan)
            their_total, our_total = their_total + theirs, our_total + ours
            cells = [f"{theirs:.2f}" if shortest is not None else "stopped"]
            cells.append(f"{ours:.2f}" if plan.shortest else plan.reason)
            known = plan.lower_bound if plan.shortest else shortest or ""
            row(Path(maze.name).stem, known, *cells, f"{ours / theirs:.2f}", f"{run.megabytes:.0f}")
    row("total", "", f"{their_total:.1f}", f"{our_total:.1f}", f"{our_total / their_total:.2f}", "")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 4000)
