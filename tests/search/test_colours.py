"""A thing that is named by its colour."""

from harness import names

from humlens import Library
from humlens.demo import write_demo


def test_the_thing_in_another_colour_is_only_the_least_bad(model, tmp_path):
    boats = sorted((write_demo(tmp_path / "demo") / "Pictures").iterdir())[-2:]
    (tmp_path / "boats").mkdir()
    red, yellow = (boat.rename(tmp_path / "boats" / boat.name).name for boat in boats)
    with Library(tmp_path / "library") as library:
        library.add(tmp_path / "boats", jobs=1)

        def sure(query):
            return set(names(hit for hit in library.find(query) if hit.confident))

        assert [sure(f"{colour} boat") for colour in ("a", "red", "yellow")] == [{red, yellow}, {red}, {yellow}]
        assert sure("boats but not yellow boats") == {red}
        assert names(library.find("yellow boat")) == [yellow, red]
