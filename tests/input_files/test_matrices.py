"""Chapter 19's programs on Matrix Market files."""

import itertools
import re

from file_support import FileTest


def market(kind, *lines):
    return "\n".join([f"%%MatrixMarket matrix {kind}", *lines, ""])


GENERAL = market("coordinate real general", "2 3 3", "1 1 1.5", "2 3 -0.25", "1 2 4")


class Matrices(FileTest):
    def dense(self, content):
        """The matrix, from the CSR arrays that spmv_formats prints."""
        text = self.output_of("spmv_formats", content)
        starts, columns, values = (
            re.search(rf"(?m)^  {name}(.*)", text)[1].split()
            for name in ("rowStart", "column", "value")
        )
        rows = []
        for start, end in itertools.pairwise(map(int, starts)):
            rows.append([0] * int(re.search(r" x (\d+),", text)[1]))
            for e in range(start, end):
                rows[-1][int(columns[e])] += float(values[e])
        return rows

    def test_every_way_to_save_the_same_matrix(self):
        for content in [
            GENERAL,
            GENERAL.rstrip(),
            GENERAL.upper(),
            GENERAL.replace("\n", "\r\n"),
            GENERAL.replace("\n", "\r"),
            GENERAL.replace(" ", " \t").replace("\n", " \n\n  "),
            GENERAL.replace("\n", "\n% a comment " + "x" * 2000 + "\n"),
            GENERAL.replace("1.5", "1.5 % a comment"),
            GENERAL.replace("%%", "%").replace("real", "double"),
            GENERAL.replace("1.5", "+.15D+01").replace("2 3 -", "2.0 3e0 -"),
            GENERAL.replace("3 3", "3 4").replace("1 2 4", "1 2 1\n1 2 3"),
            "\ufeff\n% made by a script\n" + GENERAL,
            market("array real general", "2 3", "1.5", "0", "4", "0", "0", "-0.25"),
        ]:
            with self.subTest(content[:200]):
                self.assertEqual(self.dense(content), [[1.5, 4, 0], [0, 0, -0.25]])

    def test_fields_and_symmetries(self):
        skew = [[0, -1, -2], [1, 0, -3], [2, 3, 0]]
        for kind, lines, rows in [
            ("coordinate integer symmetric", ["2 2 2", "1 1 3", "2 1 -7"], [[3, -7], [-7, 0]]),
            ("coordinate real hermitian", ["2 2 1", "1 2 5"], [[0, 5], [5, 0]]),
            ("coordinate pattern general", ["2 2 1", "2 1"], [[0, 0], [1, 0]]),
            ("coordinate pattern symmetric", ["2 2 2", "2 1", "2 2"], [[0, 1], [1, 1]]),
            ("coordinate real skew-symmetric", ["3 3 3", "2 1 1", "3 1 2", "3 2 3"], skew),
            ("array integer skew-symmetric", ["3 3", "1", "2", "3"], skew),
            ("array real symmetric", ["2 2", "1", "2", "3"], [[1, 2], [2, 3]]),
            ("coordinate real general", ["1 2 0"], [[0, 0]]),
        ]:
            with self.subTest(kind):
                self.assertEqual(self.dense(market(kind, *lines)), rows)

    def test_shapes_that_strain_the_shares(self):
        # A share is 2048 entries and row ends.
        for rows, lengths in [
            (5000, {}),
            (9000, {1: 3, 8999: 3}),
            (3, {2: 7000}),
            (3, {1: 2047, 2: 2048, 3: 2046}),
            (70, dict.fromkeys(range(1, 71), 33)),
        ]:
            entries = [f"{r} {c + 1} {c % 7 + 1}" for r, n in lengths.items() for c in range(n)]
            content = market("coordinate real general", f"{rows} 7000 {len(entries)}", *entries)
            with self.subTest(rows=rows, lengths=lengths):
                self.output_of("spmv_balanced", content)

    def test_values_that_round(self):
        entries = [f"1 {c} {(-1) ** c / c}" for c in range(1, 501)] + ["2 1 1e-44", "3 1 1e30"]
        for program in ("spmv_formats", "spmv_balanced"):
            self.output_of(program, market("coordinate real general", "3 500 502", *entries))
        done = self.run_on("spmv_formats", GENERAL.replace("-0.25", "3e38"))
        self.assertEqual(done.returncode, 2)
        self.assertIn("row 2's sum is too large", done.stderr)

    def test_a_search_follows_edges_one_way(self):
        edges = ["5 5 4", "2 1", "2 3", "3 4", "5 2"]
        directed = self.output_of("bfs", market("coordinate pattern general", *edges))
        self.assertRegex(directed, "vertex 1,.* 4 reached, the furthest at level 2")
        self.assertIn(
            "1 reached", self.output_of("bfs", market("coordinate real general", "3 3 0"))
        )
        self.assertIn("must be square", self.run_on("bfs", GENERAL).stderr)

    def test_a_bad_file_gets_its_line_and_the_cause(self):
        symmetric = "coordinate real symmetric"
        self.assert_rejected(
            "spmv_formats",
            [
                ("", 1, "must begin with"),
                ("2 3 0\n", 1, "must begin with"),
                (b"\x1f\x8b\x08", 1, "compressed"),
                (GENERAL.encode("utf-16"), 1, "UTF-16"),
                (GENERAL.replace("real", "complex"), 1, "'complex' is not supported"),
                (GENERAL.replace("2 3 3", "2 3"), 2, "rows, columns and entries"),
                (GENERAL.replace("2 3 3", "2 3 3000000000"), 2, "'3000000000'"),
                (GENERAL.replace("2 3 3", "2000000000 3 2000000000"), 2, "too large"),
                (GENERAL.replace("1 1 1.5", "0 0 1.5"), 3, "from 1 to 2"),
                (GENERAL.replace("1 2 4", "1 4 4").replace("\n", "\r\n"), 5, "from 1 to 3"),
                (GENERAL.replace("1.5", "1,5"), 3, "'1,5' is not a number"),
                (GENERAL.replace("1.5", "1" * 300), 3, "is not a number"),
                (GENERAL.replace("1.5", "nan"), 3, "finite"),
                (GENERAL.replace("1.5", "1e39"), 3, "finite"),
                (GENERAL.replace("1 2 4", "1,2,4"), 5, "with spaces between"),
                (GENERAL.replace("real", "pattern"), 3, "has 3 words"),
                (GENERAL.replace("1 2 4\n", ""), 4, "after 2 of its 3"),
                (GENERAL + "\n2 2 2\n", 7, "more entries"),
                (market(symmetric, "2 3 0"), 2, "square"),
                (market(symmetric, "2 2 2", "2 1 5", "1 2 5"), 4, "both sides"),
                (market("coordinate real skew-symmetric", "2 2 1", "1 1 5"), 3, "diagonal"),
            ],
        )

    def test_a_missing_file_and_a_folder(self):
        self.assertIn("No such file", self.run_on("bfs", None).stderr)
        self.file.mkdir()
        self.assertIn("directory", self.run_on("bfs", None).stderr)
