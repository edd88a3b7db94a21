import pytest

from maze import MOVES, Maze

SMALL = ".#..\n....\n..#."


COLUMN = frozenset({(3, 0), (3, 1), (3, 2)})


def test_the_handouts_sample_from_another_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    maze = Maze("small.maz")
    assert (maze.is_floor(3, 0), maze.is_floor(1, 2), maze.is_floor(4, 0)) == (True, False, False)
    assert not maze.is_floor(-1, 0)
    assert (maze.width, maze.height, len(maze.floor_squares())) == (4, 3, 10)
    assert maze.picture({(3, 0), (3, 1)}) == ".#..\n...*\n..#*"
    assert list(MOVES) == ["north", "east", "south", "west"]
    assert MOVES["north"] == (0, 1)


def test_a_path_that_exists_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small.maz").write_text("..")
    assert Maze("small.maz").width == Maze(tmp_path / "small.maz").width == 2


def test_a_missing_file_says_where_it_looked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=r"nope.maz and .*mazes.nope.maz"):
        Maze("nope.maz")
    with pytest.raises(FileNotFoundError):
        Maze("elsewhere/small.maz")


def test_callers_cannot_change_the_floor():
    maze = Maze("small.maz")
    maze.floor_squares().clear()
    assert len(maze.floor_squares()) == 10


@pytest.mark.parametrize(
    "text",
    [
        SMALL,
        SMALL.replace("\n", "\r\n") + "\r\n",
        SMALL.replace("\n", "\r"),
        "\ufeff" + SMALL,
        "\n\n" + SMALL.replace("\n", "\n \n") + "\n\n",
        " .#..\t\n\t....  \n..#. ",
        SMALL + "\n\\robot 1 0\n \\robot 0 0",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    (tmp_path / "mine.txt").write_bytes(text.encode())
    assert str(Maze(tmp_path / "mine.txt")) == str(Maze.from_text(text)) == SMALL


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"...\n\n..\n", "line 3, column 3: ragged"),
        (b"...\n  .A.\n", "line 2, column 4: unexpected character 'A'"),
        (b"# my maze\n...", "line 1, column 2: a maze file can't hold a comment"),
        (b"", "empty"),
        (b"\n\\robot 0 0\n", "empty"),
        (b"##\n##\n", "no floor"),
        (b"..\n.\xe9\n", "line 2, column 2: not UTF-8"),
        (SMALL.encode("utf-16"), "not UTF-8"),
        (SMALL.encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_bad_files(tmp_path, content, message):
    (tmp_path / "bad.maz").write_bytes(content)
    with pytest.raises(ValueError, match=f"bad.maz.*{message}"):
        Maze(tmp_path / "bad.maz")


def test_the_size_limit():
    text = ("." * 2000 + "\n") * 2000
    assert Maze.from_text(text).height == 2000
    with pytest.raises(ValueError, match="4 million"):
        Maze.from_text(text + "." * 2000 + "\nnever read")


def test_print_path_names_each_move(capsys):
    Maze("small.maz").animate([COLUMN, COLUMN - {(3, 0)}, {(0, 0)}], text=True)
    assert capsys.readouterr().out == (
        "Start (3 squares)\n.#.*\n...*\n..#*\n\n"
        "Move 1 of 2: north (2 squares)\n.#.*\n...*\n..#.\n\n"
        "Move 2 of 2: no move explains step 2; check get_successors (1 square)\n"
        ".#..\n....\n*.#.\n\n"
    )


def test_an_empty_path_is_no_plan(capsys):
    Maze("small.maz").animate([])
    assert "no plan" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("mine.maz", "# my first maze\n..\n", "can't hold a comment"),
        ("mine.maz", "{\\rtf1\\ansi ..}", "rich text"),
        ("mine.maz.rtf", "..", "mine.maz.rtf is there"),
    ],
)
def test_the_cause_is_named(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises((ValueError, FileNotFoundError), match=cause):
        Maze(tmp_path / "mine.maz")


def test_a_hidden_ending_is_found_unless_the_name_itself_is(tmp_path):
    (tmp_path / "mine.maz.txt").write_text("..")
    assert Maze(tmp_path / "mine.maz").width == 2
    (tmp_path / "mine.maz").write_text("...")
    assert Maze(tmp_path / "mine.maz").width == 3


def test_a_hidden_ending_on_a_provided_name(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small.maz.txt").write_text("..")
    assert Maze("small.maz").width == 4
    assert "small.maz.txt is there" in capsys.readouterr().err


def test_nothing_beyond_the_edge_is_floor():
    maze = Maze.from_text("...\n...")
    floor = {(x, y) for x in range(-2, 5) for y in range(-2, 4) if maze.is_floor(x, y)}
    assert floor == maze.floor_squares() == {(x, y) for x in range(3) for y in range(2)}
