"""The copies of source files that an HPCToolkit database holds."""

from support import hpctoolkit

from .terminals import TerminalTest


class DatabaseSource(TerminalTest):
    def test_they_are_found_from_another_folder(self):
        (self.folder / "database").mkdir()
        thread = hpctoolkit.Thread({"THREAD": 0}, {"cycles": {"main": 5}})
        for name, content in hpctoolkit.version4([thread]).items():
            self.write(f"database/{name}", content)
        self.write("database/solver.c", "as_measured();\n" * 9)
        self.write("solver.c", "edited_since();\n" * 9)

        for opened in "database", "database/meta.db":
            with self.subTest(opened):
                tmux = self.explore(opened)
                tmux.press("G", "v")
                tmux.expect("as_measured", without=["edited_since"])
