"""Tiers of speed by the modelled cost: in `check`, in a handout, and in `grade`."""

import csv
import json
import zipfile

from exercise_support import InScratchFolder, check_text, needs_emulator

from primer.errors import PrimerError
from primer.exercises import catalog, engine, manifest

EXERCISE = catalog.find("column_sums")
SOLUTION = EXERCISE.solution.read_text()
HALFWAY = SOLUTION.replace("SLICE = 64", "SLICE = 16")  # Four times the atomics.
SMALL = {"width": 64, "height": 128, "starterPasses": True}


class Format(InScratchFolder):
    def test_bad_values_are_named(self):
        for speed, said in (
            ({"tiers": [{"cost": 0}]}, '"cost" must be above 0'),
            ({"tiers": [{"cost": "2x"}]}, '"cost" must be a number'),
            ({"tiers": [{"weight": 2}]}, 'needs "cost", "require" or "time"'),
            ({"tiers": [{"cost": 2}], "solutionCosts": {"n=1": -1}}, '"n=1" must be above 0'),
        ):
            with self.assertRaisesRegex(PrimerError, said):
                self.load_copy("column_sums", speed={"share": 1, **speed})

    def test_it_needs_no_gpu(self):
        self.assertFalse(EXERCISE.needs_gpu)


@needs_emulator
class Tiers(InScratchFolder):
    def test_grade_gives_each_tier_its_share_and_names_the_line(self):
        for student, text in (("best", SOLUTION), ("half", HALFWAY)):
            (self.scratch / "in" / student).mkdir(parents=True)
            (self.scratch / "in" / student / "column_sums.cu").write_text(text)
        out = self.scratch / "out"
        self.primer("grade", self.scratch / "in", "--out", out, "--no-sandbox")
        with (out / "grades.csv").open(encoding="utf-8-sig") as file:
            shares = {
                r["student"]: float(r["total"]) / float(r["max"]) for r in csv.DictReader(file)
            }
        self.assertEqual(shares, {"best": 1, "half": 0.5})
        told = "".join(path.read_text() for path in out.rglob("half*.txt"))
        self.assertRegex(told, r"bound by atomics.*\n.*column_sums.cu:\d+: .*\n.*atomicAdd")

    def test_a_handout_carries_the_costs_in_place_of_the_solution(self):
        cases = [SMALL, {**SMALL, "height": 192, "hidden": True, "speed": True}]
        folder, out = self.copy_of("column_sums", cases=cases), self.scratch / "out"
        self.primer("handout", folder, "--out", out)
        with zipfile.ZipFile(out / "autograder.zip") as archive:
            graders = json.loads(archive.read("exercises/column_sums/exercise.json"))
        self.assertEqual(list(graders["speed"]["solutionCosts"]), ["width=64 height=192"])
        packed = manifest.load(out / "student-pack/exercises/column_sums")
        self.assertEqual(list(packed.solution_costs), ["width=64 height=128"])
        self.assertFalse(packed.solution.exists())
        result = check_text(packed, HALFWAY)
        self.assertEqual([tier.reached for tier in result.tiers], [True, False])

    def test_with_neither_the_tier_is_left_out(self):
        tiers = [{"cost": 2}, {"require": "atomicCost <= 0"}]
        folder = self.copy_of("column_sums", cases=[SMALL], speed={"share": 1, "tiers": tiers})
        (folder / "solution.cu").unlink()
        result = check_text(manifest.load(folder), SOLUTION)
        self.assertEqual([(t.label, t.reached) for t in result.tiers], [("atomicCost <= 0", False)])
        self.assertIn(engine.NOT_COUNTED_NOTE, result.notes)
