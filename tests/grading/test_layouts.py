"""Each platform's download gives the class that it holds, or is refused with the cause."""

from grading_support import RIGHT, zipped
from intake_support import Intake

from primer.errors import UsageError

WORSE = RIGHT + "// earns less\n"
GRADESCOPE = """\
---
submission_900:
  :submitters:
  - :name: Zoë Ng
    :sid: '0042'
    :email: zoe@example.edu
  :created_at: 2026-10-01 17:34:00.861687000 Z
  :results:
    output: |-
      :name: not a student
  :history:
  - :submitters:
    - :name: A Former Partner
submission_901:
  :submitters:
  - :name: 'Sam O''Neil'
    :sid:
    :email: sam@example.edu
  - :name: "Li\\u0020Lei"
    :sid: '7'
  :created_at: 2026-10-02 09:00:00.000000000 -07:00
"""


class Platforms(Intake):
    def assert_class(self, files, expected, layout=""):
        wrapped = zipped({f"export/{name}": data for name, data in files.items()})
        for path in (self.folder(files), self.archive(zipped(files)), self.archive(wrapped)):
            self.assertEqual(self.points(path, layout), expected, path.name)
            self.assertEqual(self.download.strays, [])

    def test_anonymous_canvas(self):
        files = {
            "anon_aB3xZ_5551_vector_add.cu": RIGHT,
            "anon_aB3xZ_5552_notes.txt": "",
            "anon_Ab3Xz_5553_vector_add.cu": WORSE,
            "LATE_anon_12345_5554_vector_add.cu": RIGHT,
        }
        self.assert_class(files, {"anon_aB3xZ": 10, "anon_Ab3Xz": 4, "anon_12345": 10})
        self.assertEqual([name for name, c in self.choices().items() if c.late], ["anon_12345"])

    def test_blackboard(self):
        first = "Homework_1_2024001_attempt_2026-10-01-12-30-05"
        again = "Homework_1_2024001_attempt_2026-10-02-08-00-00"
        other = "Homework_1_li_lei_attempt_2026-10-01-13-00-00"
        files = {
            f"{first}_vector_add.cu": WORSE,
            f"{first}.txt": "Name: Jane Doe (2024001)\nAssignment: Homework_1\n",
            f"{again}_vector_add.cu": RIGHT,
            f"{other}_hw.zip": zipped({"vector_add.cu": WORSE}),
            f"{other}.txt": "Name: Li Lei (li_lei)\n",
            "Homework_1_2024003_attempt_2026-10-01-14-00-00_vector_add.cu": RIGHT,
        }
        self.assert_class(files, {"Jane Doe": 10, "Li Lei": 4, "2024003": 10})
        self.assertEqual(self.choices()["Jane Doe"].time, "2026-10-02T08:00:00")

    def test_brightspace_counts_the_last_attempt_by_its_date(self):
        files = {
            "101-555 - Jane Doe - Oct 1, 2026 900 AM/vector_add.cu": WORSE,
            "101-555 - Jane Doe - Oct 1, 2026 1205 AM/vector_add.cu": WORSE,
            "101-555 - Jane Doe - Oct 1, 2026 100 PM/vector_add.cu": RIGHT,
            "101-555 - Jane Doe - Sep 30, 2026 1159 PM/vector_add.cu": WORSE,
            "102-555 - Anne-Marie Li - Oct 1, 2026 900 AM/vector_add.cu": WORSE,
            "102-555 - Anne-Marie Li - Oct 2, 2026 900 AM/report.pdf": "%PDF",
            "index.html": "",
        }
        self.assert_class(files, {"Jane Doe": 10, "Anne-Marie Li": 4})

    def test_gradescope(self):
        files = {
            "submission_900/vector_add.cu": RIGHT,
            "submission_901/vector_add.cu": WORSE,
            "submission_metadata.yml": GRADESCOPE,
        }
        self.assert_class(files, {"Zoë Ng": 10, "Sam O'Neil": 4, "Li Lei": 4})
        self.assertEqual(self.students["Zoë Ng"].who.id, "0042")
        self.assertEqual(self.choices()["Li Lei"].time, "2026-10-02T09:00:00-07:00")

    def test_moodle_groups(self):
        files = {
            "Team 1-Jane Doe_701_assignsubmission_file/vector_add.cu": RIGHT,
            "Team 1-Anne-Marie Li_702_assignsubmission_file/vector_add.cu": RIGHT,
            "Red Pandas-Sam Ng_703_assignsubmission_file/vector_add.cu": WORSE,
        }
        self.assert_class(files, {"Jane Doe": 10, "Anne-Marie Li": 10, "Sam Ng": 4})
        self.assertEqual(self.students["Anne-Marie Li"].who.team, "Team 1")
        alone = {
            "Anne-Marie Li_702_assignsubmission_file/vector_add.cu": RIGHT,
            "Anne-Sophie Ng_703_assignsubmission_file/vector_add.cu": WORSE,
            "Jo Day_704_assignsubmission_file/vector_add.cu": WORSE,
        }
        self.assert_class(alone, {"Anne-Marie Li": 10, "Anne-Sophie Ng": 4, "Jo Day": 4})

    def test_flat(self):
        for prefix in ("lab_1_", "hw2_", "CS101-lab3-"):
            files = {f"{prefix}202400{n}_vector_add.cu": t for n, t in enumerate((RIGHT, WORSE))}
            self.assert_class(files, {"2024000": 10, "2024001": 4})
        files = {"vector_add_ada.cu": RIGHT, "bob_vector_add.cu": WORSE, "bob_kernels.cuh": ""}
        self.assert_class(files, {"ada": 10, "bob": 4})

    def test_sections(self):
        files = {
            "sectionA/ada/vector_add.cu": RIGHT,
            "sectionA/bob/vector_add.cu": WORSE,
            "sectionB/bob/hw/vector_add.cu": RIGHT,
        }
        self.assert_class(files, {"ada": 10, "bob (sectionA)": 4, "bob (sectionB)": 10})
        names = ("monday/ada", "monday/bob", "friday/cy", "friday/dee")
        files = {f"{name}/vector_add.cu": RIGHT for name in names}
        self.assert_class(files, dict.fromkeys(("ada", "bob", "cy", "dee"), 10))

    def test_a_students_versions_are_no_section(self):
        files = {"ada/v1/vector_add.cu": WORSE, "ada/v2/vector_add.cu": RIGHT}
        self.assert_class({**files, "bob/vector_add.cu": RIGHT}, {"ada": 4, "bob": 10})

    def test_what_is_ambiguous_is_refused_until_the_layout_is_given(self):
        for names, cause, layout, students in [
            (
                ["lab_1_2024001_vector_add.cu"],
                "read in two ways",
                "lab_*_{student}_{file}",
                ["2024001"],
            ),
            (
                ["ada_7_9001_vector_add.cu", "bob_7_9002_vector_add.cu"],
                "one user's number stands beside several names",
                "{student}_*_*_{file}",
                ["ada", "bob"],
            ),
            (
                ["kim/ada/vector_add.cu", "kim/bob/vector_add.cu", "cy/vector_add.cu"],
                "may be one student or a section",
                "sections",
                ["ada", "bob", "cy"],
            ),
            (
                [f"HW_{n}_li_attempt_2026-10-01-12-30-05_vector_add.cu" for n in ("a", "b")],
                "may be one student or two",
                "HW_{student}_attempt_*_{file}",
                ["a_li", "b_li"],
            ),
        ]:
            with self.subTest(cause):
                path = self.folder(dict.fromkeys(names, RIGHT))
                with self.assertRaisesRegex(UsageError, f"{cause}.*--layout"):
                    self.marks(path)
                self.assertEqual(self.points(path, layout), dict.fromkeys(students, 10))

    def test_a_layout_that_does_not_fit(self):
        with self.assertRaisesRegex(UsageError, "ada/vector_add.cu does not fit"):
            self.marks(self.folder({"ada/vector_add.cu": RIGHT}), "lab_{student}_{file}")
