"""Provided: what maze.py loads when it must play a plan, or say what has gone wrong."""

from maze_help.files import hidden_ending as hidden_ending
from maze_help.files import not_a_maze as not_a_maze
from maze_help.files import not_a_path as not_a_path
from maze_help.files import not_found as not_found
from maze_help.windows import pyqt_advice as pyqt_advice
from maze_help.windows import why_no_window as why_no_window
