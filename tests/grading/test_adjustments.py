"""adjustments.csv and the late policy."""

import unittest
from datetime import datetime, timedelta, timezone

from term_support import Term, earning
from test_rosters import saved_in_other_ways

from primer.grading.paperwork import dates

ADJUSTMENTS = """\
student,id,exercise,override,extra,extension,submitted,comment
ada,,,,-1.5,,,"Good, but see line 3"
bob,,vector_add,75%,,,2026-10-09 08:00,
cy,,,,,2026-10-14,2026-10-15 08:00,
dee,,,EX,,,,
"""


class Adjustments(Term):
    def setUp(self):
        super().setUp()
        self.class_ = self.download(dict.fromkeys(("ada", "bob", "cy", "dee"), 50))
        self.grade(self.class_, "vector_add=20", "--due", "2026-10-05", "--late-penalty", "10%/day")
        self.totals = {"ada": 8.5, "bob": 15, "cy": 9, "dee": None}

    def test_the_first_run_writes_a_sheet_to_fill_in(self):
        self.assertEqual([row[0] for row in self.rows("adjustments.csv")[1:]], [*self.totals])

    def test_they_are_told_and_survive_every_regrade(self):
        self.adjust(ADJUSTMENTS)
        said = self.grade()
        self.assertIn("bob: 10 of 20 -> 15 of 20 (adjustments.csv sets vector_add)", said)
        self.assertIn("cy: 10 of 20 -> 9 of 20 (the late penalty went from 0 to 1)", said)
        self.assertIn("Good, but see line 3", self.feedback("ada"))
        self.grade(self.class_, "--seed", 9)
        self.assertIn("the override stands", self.grade(self.download({"bob": 100})))
        self.assert_totals(self.totals)
        self.assertEqual((self.out / "adjustments.csv").read_text(), ADJUSTMENTS)

    def test_however_they_were_saved(self):
        spellings = ["14.10.2026", "10/14/2026", "14/10/26", "14-Oct-26", "October 14th, 2026"]
        spellings += ["2026/10/14", "9 days", "9", "14 Oct 2026 11:59 PM"]
        dated = (ADJUSTMENTS.replace("2026-10-14", f'"{each}"') for each in spellings)
        comma = ADJUSTMENTS.replace("-1.5", '"-1,5"')
        for contents in (*saved_in_other_ways(ADJUSTMENTS), *dated, comma):
            with self.subTest(contents):
                self.adjust(contents)
                self.grade()
                self.assert_totals(self.totals)

    def test_a_date_with_two_readings_needs_the_option(self):
        self.adjust("student,submitted\nada,07/10/2026\n")
        self.assertRegex(self.refused(), "adjustments.csv:2: .*10 July or 7 October.*--dates dmy")
        self.grade("--dates", "dmy")
        self.assertEqual(self.column("total")["ada"], "8")

    def test_each_slip_is_named_and_changes_nothing(self):
        for contents, cause in [
            ("student,override\nadda,3\n", "Did you mean ada"),
            ("student,overide\nada,3\n", "Did you mean override"),
            ("student,override\nada,three\n", "'three' is not a number"),
            ("student,override\nada,3\nada,4\n", ":3: an earlier row"),
            ("student,override\n,3\n", "no student"),
            ("student,exercise,extra\nada,scan,3\n", "scan is none of vector_add"),
            ("student,extension\nada,soon\n", "'soon' is not a date"),
            ("student,extension\nada,2026-10-14 00:00:00\n", "the start or the end"),
            ('student,comment\nada,"open\nbob,x\n', "Check the quotes"),
        ]:
            self.adjust(contents)
            self.assertIn(cause, self.refused())

    def test_an_extension_may_come_before_the_work(self):
        self.adjust("student,extension\neve,yes\n")
        self.assertIn("not applied yet", self.grade())
        self.grade(self.download({"eve_LATE_5_9005": 100}, "{}_vector_add.cu"))
        self.assertEqual(self.column("total")["eve"], "20")


class LatePolicy(Term):
    def test_by_the_time_in_the_download(self):
        times = ("05-23-59-59", "06-00-10-00", "06-00-20-00", "07-00-00-00", "20-12-00-00")
        names = (f"HW_s{n}_attempt_2026-10-{time}_vector_add.cu" for n, time in enumerate(times))
        self.grade(self.folder(dict.fromkeys(names, earning(50))), "vector_add=200")
        for options, totals in [
            (["--due", "2026-10-05 23:59"], [100, 100, 100, 100, 100]),
            (["--late-penalty", "10%/day"], [100, 90, 90, 80, 0]),
            (["--grace", "15min", "--late-cap", "50%"], [100, 100, 90, 80, 50]),
            (["--late-penalty", "1%/hour"], [100, 100, 99, 75, 50]),
            (["--late-penalty", "20%"], [100, 100, 80, 80, 80]),
            (["--late-penalty", "none"], [100, 100, 100, 100, 100]),
        ]:
            self.grade(*options)
            self.assertEqual([*map(int, self.column("total").values())], totals, options)

    def test_canvas_does_not_say_how_late(self):
        download = self.download({"ada_1_9001": 100, "bob_LATE_2_9002": 100}, "{}_vector_add.cu")
        self.grade(download, "--due", "2026-10-05", "--late-penalty", "10%/day")
        self.assertEqual(self.column("status"), {"ada": "ok", "bob": "review"})
        self.assert_totals({"ada": 10, "bob": 9})
        self.adjust("student,submitted\nbob,2026-10-08 09:00\n")
        self.grade()
        self.assertEqual(self.column("status")["bob"], "ok")
        self.assertIn("2 days 9 hours 1 minute late, which costs 30%", self.feedback("bob"))

    def test_work_added_at_an_unknown_time_is_marked(self):
        self.grade(self.download({"ada": 100}), "--late-penalty", "10%/day")
        self.grade(self.download({"bob": 100}))
        self.assertEqual(self.column("status"), {"ada": "ok", "bob": "review"})

    def test_bad_options(self):
        for option, value in {"--due": "Friday", "--late-penalty": "10", "--grace": "x"}.items():
            self.assertIn(option, self.refused(self.download({"ada": 1}), option, value))


class Dates(unittest.TestCase):
    def test_spellings(self):
        for text in (
            *("2026-10-14 21:05", "2026-10-14T21:05:00", "14.10.2026 21:05", "10/14/26 9:05 PM"),
            *("Wednesday, 14 October 2026, 9:05 PM", "Oct 14, 2026 at 9:05pm", "20261014 21:05"),
        ):
            self.assertEqual(dates.moment(text), datetime(2026, 10, 14, 21, 5), text)
        zone = timezone(-timedelta(hours=3, minutes=30))
        self.assertEqual(
            dates.moment("2026-10-14T21:05:07.25-03:30"), datetime(2026, 10, 14, 21, 5, 7, 0, zone)
        )

    def test_what_is_no_date(self):
        for text in ("", "14 October", "2026-02-30", "2026-10-14 25:00", "3/4/2026", "1e9"):
            self.assertRaises(ValueError, dates.moment, text)
