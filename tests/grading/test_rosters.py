"""From a platform's download and roster to the files that it imports."""

import csv
import io
import zipfile

import rosters
from term_support import Term

CANVAS_FILE = "{}_vector_add.cu"
MOODLE_FILE = "{}_assignsubmission_file/vector_add.cu"


def saved_in_other_ways(contents):
    rows = list(csv.reader(io.StringIO(contents.removeprefix("\ufeff"))))

    def written(table, **dialect):
        text = io.StringIO()
        csv.writer(text, **dialect).writerows(table)
        return text.getvalue()

    yield written(rows, delimiter=";").encode("utf-8-sig")
    yield written(rows, delimiter="\t").encode("utf-16")
    yield written(rows, quoting=csv.QUOTE_ALL, lineterminator="\r")
    yield written([["CS 101, autumn"], [], *rows, [""] * len(rows[0]), []])
    yield "sep=;\n" + written([[name.upper() for name in rows[0]], *rows[1:]], delimiter=";")


class Canvas(Term):
    def setUp(self):
        super().setUp()
        percents = {"doejane_101_9001": 100, "doejane_102_9002": 40, "ngzo_LATE_103_9003": 75}
        self.words = [self.download(percents, CANVAS_FILE), "vector_add=20", "--column", "lab 1"]

    def test_the_import_has_canvas_own_leading_columns(self):
        self.grade(*self.words, "--roster", self.file(rosters.CANVAS))
        self.assertEqual(
            self.rows("canvas.csv"),
            [
                ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 1 (11)"],
                ["Points Possible", "", "", "", "", "20"],
                ["Doe, Jane", "101", "0042", "jdoe", "A", "20"],
                ["Doe, Jane", "102", "0043", "jdoe2", "B", "8"],
                ["Ng, Zoë", "103", "0044", "zng", "A", "15"],
                ["O'Neil, Sam", "104", "0045", "soneil", "B", "0"],
            ],
        )
        self.assertEqual(self.column("status")["O'Neil, Sam"], "missing")

    def test_however_the_roster_was_saved(self):
        self.grade(*self.words, "--roster", self.file(rosters.CANVAS))
        scores = [row[:-1] for row in self.rows("canvas.csv")], self.column("total")
        for contents in saved_in_other_ways(rosters.CANVAS):
            self.assertIn("No score has changed", self.grade("--roster", self.file(contents)))
            self.assertEqual(
                ([r[:-1] for r in self.rows("canvas.csv")], self.column("total")), scores
            )

    def test_scaling_excuses_and_failures(self):
        self.grade(*self.words, "--roster", self.file(rosters.CANVAS))
        self.adjust("student,override\nsoneil,EX\n")
        failing = self.download({"doejane_102_9009": None}, CANVAS_FILE)
        self.assertIn("is scaled", self.grade(failing, "vector_add=100", exits=1))
        scores = {row[1]: row[-1] for row in self.rows("canvas.csv")[1:]}
        self.assertEqual(scores, {"": "20", "101": "20", "103": "15", "104": "EX"})

    def test_a_grade_given_in_canvas_does_not_become_a_zero(self):
        roster = self.file(rosters.CANVAS.replace("soneil,,B,,", "soneil,,B,,17.00"))
        self.assertIn("leaves the platform's 17.00", self.grade(*self.words, "--roster", roster))
        self.assertEqual([row[1] for row in self.rows("canvas.csv")[2:]], ["101", "102", "103"])

    def test_the_maximum_however_it_is_written(self):
        for written in ("1000", '"1,000.00"', '"1.000,00"', "1.00E+03"):
            self.grade(*self.words, "--roster", self.file(rosters.CANVAS.replace("20.00", written)))
            self.assertEqual(self.rows("canvas.csv")[3][-1], "400", written)
        said = self.refused("--roster", self.file(rosters.CANVAS.replace("20.00", "#REF!")))
        self.assertIn("roster.csv:3: '#REF!' is not a number", said)

    def test_a_column_is_never_guessed(self):
        said = self.grade(*self.words[:2], "--roster", self.file(rosters.CANVAS))
        self.assertIn("has a new column", said)
        self.assertEqual(self.rows("canvas.csv")[0][-1], "results")
        self.assertIn("Lab 0 (10), Lab 1 (11)", self.refused("--column", "Lab 7"))

    def test_teams(self):
        download = self.download({"redpandas_101_9001": 80, "owls_102_9002": 50}, CANVAS_FILE)
        self.grade(download, "--roster", self.file(rosters.CANVAS))
        self.assertIn("If that is a team", self.column("notes")["Doe, Jane (101)"])
        self.grade("--roster", self.file(rosters.CANVAS_GROUPS))
        self.assert_totals(
            {"Doe, Jane (101)": 8, "Ng, Zoë": 8, "Doe, Jane (102)": 5, "O'Neil, Sam": 0}
        )
        self.assertEqual(self.column("status")["Ng, Zoë"], "ok")

    def test_a_stranger_keeps_a_row_but_stays_out_of_the_import(self):
        self.grade(*self.words, "--roster", self.file(rosters.CANVAS))
        self.grade(self.download({"doejane_555_9100": 30}, CANVAS_FILE))
        self.assertEqual(self.column("notes")["doejane"], "Not on the roster.")
        self.assertEqual([row[-1] for row in self.rows("canvas.csv")[2:]], ["20", "8", "15", "0"])

    def test_rosters_that_cannot_be_used(self):
        for contents, cause in [
            ("Student,ID,Section\nAl Day,7,A\n", "Is it of another course"),
            ("Student,ID,Section\n", "lists no student"),
            ("a,b\n1,2\n", "no row of headings"),
            ("Student,ID,Section\nDoe, Jane,101,A\n", "roster.csv:2: it has more cells"),
            ("Student,ID,Section\nJo,101,A\nAl,101,A\n", "one id, 101"),
            (rosters.CANVAS.encode("cp1252"), "Save it as CSV UTF-8"),
            (b"PK\x03\x04", "is a workbook"),
        ]:
            self.assertIn(cause, self.refused(*self.words, "--roster", self.file(contents)))


class Moodle(Term):
    def setUp(self):
        super().setUp()
        percents = {"Jane Doe_701": 100, "Zoë Ng_702": 50, "Li Lei_703": 80}
        self.class_ = self.download(percents, MOODLE_FILE)

    def feedback_files(self):
        """By number, as Moodle's importer splits each name."""
        with zipfile.ZipFile(self.out / "moodle-feedback.zip") as archive:
            files = {name: archive.read(name).decode() for name in archive.namelist()}
        pieces = {name: name.split("/")[0].split("_", 4) for name in files}
        self.assertEqual({(*each[2:],) for each in pieces.values()}, {("assignsubmission", "file")})
        return {int(pieces[name][1]): text for name, text in files.items()}

    def test_the_worksheet_comes_back_filled_in(self):
        self.adjust('student,comment,extra\njdoe@example.edu,"Neat <b> & tidy",2\n')
        said = self.grade(self.class_, "--roster", self.file(rosters.MOODLE))
        self.assertIn("Jane Doe is held to the maximum", said)
        given = list(csv.reader(io.StringIO(rosters.MOODLE[1:])))
        for row, grade in zip(given[1:], ("100", "50", "80", "0"), strict=True):
            row[4] = grade
        given[1][-1] = "<p>Neat &lt;b&gt; &amp; tidy</p>"
        self.assertEqual(self.rows("moodle.csv"), given)
        first_lines = {n: text.split("\n")[0] for n, text in self.feedback_files().items()}
        self.assertEqual(first_lines[702], "Zoë Ng: 5 of 10")
        self.assertEqual(sorted(first_lines), [701, 702, 703, 704])

    def test_lateness_and_extensions_come_from_the_worksheet(self):
        totals = {"Jane Doe": 10, "Zoë Ng": 4, "Li_Lei": 8, "Sam O'Neil": 0}
        self.grade(self.class_, "--roster", self.file(rosters.MOODLE), "--late-penalty", "10%/day")
        self.assert_totals(totals)
        self.grade("--due", "5 Oct 2026")
        self.assert_totals(totals)
        for contents in saved_in_other_ways(rosters.MOODLE):
            self.grade("--roster", self.file(contents))
            self.assert_totals(totals)
            self.assertEqual(self.rows("moodle.csv")[0][:5:4], ["Identifier", "Grade"])

    def test_a_download_by_team_gets_its_feedback_by_team(self):
        download = self.download({"Team 1_3": 90, "Red Pandas_1": 60}, MOODLE_FILE)
        self.adjust("student,extra,comment\nZoë Ng,-2,Private\n")
        self.grade(download, "--roster", self.file(rosters.MOODLE_TEAMS))
        self.assertEqual([row[4] for row in self.rows("moodle.csv")[1:]], ["9", "7", "6", "0"])
        files = self.feedback_files()
        self.assertEqual(
            {n: text.split(":")[0] for n, text in files.items()}, {3: "Team 1", 1: "Red_Pandas"}
        )
        self.assertNotIn("Private", files[3])

    def test_a_download_by_member_gets_its_feedback_by_member(self):
        percents = {"Team 1-Jane Doe_1": 90, "Team 1-Zoë Ng_2": 90, "Red Pandas-Li Lei_3": 60}
        self.grade(
            self.download(percents, MOODLE_FILE), "--roster", self.file(rosters.MOODLE_TEAMS)
        )
        self.assert_totals({"Jane Doe": 9, "Zoë Ng": 9, "Li Lei": 6, "Sam O'Neil": 0})
        self.assertIn("Li Lei: 6 of 10", self.feedback_files()[3])

    def test_a_worksheet_of_another_assignment_is_noticed(self):
        self.grade(self.class_, "--roster", self.file(rosters.MOODLE.replace("nt 70", "nt 80")))
        self.assertIn("of another assignment", self.column("notes")["Jane Doe"])


class OwnList(Term):
    def test_logins_numbers_teams_and_classroom_folders(self):
        roster = "Name,Student ID,GitHub username,Team\n"
        roster += "Ada,0042,ada-l,\nBob,7,b,X 1\nCy,8,c,X 1\nDee,9,d,\n"
        self.grade(self.download({"lab1-ada-l": 90, "x_1": 50}), "--roster", self.file(roster))
        self.assert_totals({"Ada": 9, "Bob": 5, "Cy": 5, "Dee": 0})
        self.grade(self.download({"42": 100}))
        self.assert_totals({"Ada": 10, "Bob": 5, "Cy": 5, "Dee": 0})
