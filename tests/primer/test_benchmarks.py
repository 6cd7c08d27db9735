import contextlib
import dataclasses
import io
import json
import os
import subprocess
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from front_door import ROOT, PrimerTest

from primer import cli
from primer.backend import Backend
from primer.benchmarks import blocks, charts, results, tables
from primer.errors import PrimerError

MACHINE = {"device": "Card", "driver": "1", "cuda": "2", "date": "2000-01-01"}


def case_with(*timings, **changes):
    shared = {"family": "add", "size": "big", "bytes": 1e9, "operations": 1e8, "target": 1.0}
    shared |= {"target_share": 0.9, "peak_gb_per_s": 1000, "spread": 0.01, "runs": 9} | changes
    rows = [shared | {"name": name, "role": role, "median_ms": ms} for name, role, ms in timings]
    (case,) = results.cases_from_rows(rows)
    return case


class Verdicts(PrimerTest):
    def test_ratio_is_to_the_fastest_peer(self):
        case = case_with(("a", "step", 0.1), ("b", "tuned", 1), ("c", "peer", 3), ("d", "peer", 2))
        self.assertEqual((case.rival.name, case.ratio, case.rate(case.ours)), ("d", 2, 1000))
        self.assertEqual(tables.verdict(case), "1.00× met; 90% of peak met (100.0%)")

    def test_ratio_is_to_the_tightest_bound(self):
        case = case_with(("b", "tuned", 4), ("c", "bound", 3), ("d", "bound", 1), ("e", "peer", 9))
        self.assertEqual(case.ratio, 0.75)

    def test_a_row_for_scale_is_drawn_but_enters_no_ratio(self):
        case = case_with(("b", "tuned", 2), ("c", "peer", 3), ("copy", "scale", 1))
        self.assertEqual((case.rival.name, case.ratio), ("c", 1.5))
        self.assertIn(">for scale<", charts.ladder(case, "Card"))

    def test_a_near_miss_is_not_rounded_into_a_pass(self):
        case = case_with(("b", "tuned", 2.0001), ("c", "peer", 2))
        self.assertEqual(tables.ratio_text(case), "0.999×")
        self.assertEqual(tables.verdict(case), "1.00× MISSED; 90% of peak MISSED (50.0%)")

    def test_within_three_percent_of_a_plain_copy_every_target_is_met(self):
        near = case_with(("b", "tuned", 2.059), ("c", "peer", 1), ("a plain copy", "plain", 2))
        self.assertEqual(tables.verdict(near).count("met, by being within 3% of a plain copy"), 2)
        far = case_with(("b", "tuned", 2.061), ("c", "peer", 1), ("a plain copy", "plain", 2))
        self.assertEqual(tables.verdict(far).count("MISSED"), 2)
        self.assertEqual(
            tables.shortfall([near, far]),
            "The target is met in 1 of the 2 recorded cases that have one. "
            "Met only by being within 3% of memory's own speed: add at big (0.485×). "
            "Missed: add at big (0.485×).",
        )

    def test_without_a_peer_nothing_is_claimed(self):
        case = case_with(("b", "tuned", 1), target_share=0)
        self.assertRegex(tables.targets([case]), r"nothing +\| none +\| 1.00× not judged")
        self.assertRegex(tables.shortfall([case]), "met in 0 of the 1 .* Not judged")
        self.assertIn("no peer", tables.headline({"add": [case]}))

    def test_items_set_the_unit(self):
        case = case_with(("b", "tuned", 2), items=8e7, item_name="keys")
        self.assertEqual((case.rate(case.ours), case.unit), (40, "G keys/s"))

    def test_a_target_rate_is_judged_beside_the_share_of_the_peak(self):
        aim = {"items": 6, "item_name": "tokens", "target_rate": 3000, "target_share": 0}
        met = case_with(("b", "tuned", 2), ("c", "peer", 4), **aim)
        self.assertEqual(
            tables.verdict(met), "1.00× met; 3000 tokens/s met (50.0% of peak bandwidth)"
        )
        self.assertRegex(tables.one_size(met, met.timings, "Card"), r"c .*\| 1500 +\| 25% ")
        slow = case_with(("b", "tuned", 2.001), **aim)
        self.assertIn("not judged; 3000 tokens/s MISSED", tables.verdict(slow))
        self.assertRegex(tables.shortfall([met, slow]), r"met in 1 of the 2 .* Missed: [^.]*\.$")

    def test_the_headline_has_the_worst_ratio_beside_the_best(self):
        cases = [
            case_with(("b", "tuned", ms), ("c", "peer", 2), size=size, target=0)
            for size, ms in (("middle", 2), ("worst", 8), ("best", 1))
        ]
        text = tables.headline({"add": cases, "sort": []})
        self.assertRegex(text, r"1000 GB/s +\| 0.250× c, at worst \| 2.000× c, at best")
        self.assertRegex(text, r"sort +\| not recorded")


class Record(PrimerTest):
    recorded = results.Results(MACHINE, [case_with(("a<b", "tuned", 1), ("c", "peer", 2))])
    recorded.outputs["hello --n 1"] = "Hello\n"

    def test_round_trip_and_refusals(self):
        path = self.scratch / "run.json"
        results.save(self.recorded, path)
        self.assertEqual(results.load(path), self.recorded)
        for text, message in ((json.dumps({"version": 4}), "version 4"), ("[1", "is not a file")):
            path.write_text(text)
            self.assertRaisesRegex(PrimerError, message, results.load, path)

    def test_version_1_opens_whole(self):
        path = Path(__file__).with_name("benchmarks_v1.json")
        stored, loaded = json.loads(path.read_text()), results.load(path)
        self.assertEqual(loaded.machine, stored["machine"])
        for old, case in zip(stored["cases"], loaded.cases, strict=True):
            new = json.loads(json.dumps(dataclasses.asdict(case)).replace('"plain"', '"scale"'))
            self.assertEqual(new, old | {"items": 0, "item_name": "", "target_rate": 0})
        self.assertEqual(loaded.families()["transpose"][0].having("plain")[0].name, "a plain copy")

    def filled(self, name, *supplements):
        self.write("bench/a.cu", '// About.\n// Operations: add, sum\n#include "../04_x/a.cu"\n')
        page = self.write("04_x/page.md", f"top\n<!-- bench: {name} -->\nold\n<!-- /bench -->\nend")
        filler = blocks.Filler(self.scratch, self.recorded, *supplements)
        text = filler.fill(page)
        self.assertRegex(text, r"(?s)^top\n(?!.*old).*\nend$")
        page.write_text(text, "utf-8")
        self.assertEqual(filler.fill(page), text)
        return text

    def test_each_kind_of_block(self):
        slower = case_with(("a", "tuned", 4), ("c", "peer", 2))
        other = results.Results(MACHINE | {"device": "Slow card"}, [slower])
        results.save(other, self.write("docs/other.json", ""))
        for name, pattern in {
            "add": r"\| a<b +\| 1000 \(1\.0%\) \|.*Measured on Card",
            "add at big": r"big on Card.*a<b +\| 1.0000 \| 1000 \| 100% .*\| c ",
            "add at big: c": r"- \|\n\| c +\| 2.0000 \| 500 +\| 50% +\|\n\n",
            "targets add": r"Card, .*2\.000×",
            "chart add": r"\(\.\./docs/charts/add\.svg\)",
            "output hello --n 1": r"```text\nHello\n```",
            "operations": r"## Add, sum.*chapter 04.*About\..*add\.svg.*a<b.*Not recorded",
            "other.json": r"Slow card, .*0\.500× +\| 1\.00× MISSED",
        }.items():
            self.assertRegex(self.filled(name), f"(?s){pattern}")
            wanted = ["hello --n 1"] if name.startswith("output") else []
            self.write("README.md", "")
            self.assertEqual(blocks.lesson_commands(self.scratch), wanted)

    def test_a_supplement_fills_only_what_the_record_lacks(self):
        add = case_with(("a", "tuned", 4), ("c", "peer", 2))
        outputs = {"hello --n 1": "Stale", "bye": "Bye"}
        cases = [add, dataclasses.replace(add, family="sum")]
        other = results.Results(MACHINE | {"device": "Slow card"}, cases, outputs)
        for name in ("add at big", "targets add", "output hello --n 1"):
            self.assertEqual(self.filled(name, other), self.filled(name))
        for name, pattern in {
            "sum at big": "big on Slow card",
            "targets sum": r"Slow card, .*0\.500×",
            "targets": r"Card, .*\| add .*2\.000×.*Slow card, (?!.*\| add ).*\| sum ",
            "headline": r"\nCard, .*\nFor sum: Slow card, ",
            "shortfall": "1 of the 2 .*Missed: sum at big",
            "output bye": "Bye",
        }.items():
            self.assertRegex(self.filled(name, other), f"(?s){pattern}")

    def test_what_is_not_recorded_says_so(self):
        for name in (
            "sum",
            "chart sum",
            "targets sum",
            "add at 5",
            "add at big: z",
            "output hello",
        ):
            self.assertIn(f"-->\n\n{blocks.NOT_RECORDED}\n\n<!--", self.filled(name))
        self.assertRaisesRegex(PrimerError, "shows 'summ'", self.filled, "summ")

    def test_bars_are_to_scale(self):
        svg = ElementTree.fromstring(charts.ladder(self.recorded.cases[0], "Card"))
        ours, peer = (svg.find(f"{{*}}rect[@class='{role}']") for role in ("tuned", "peer"))
        self.assertEqual(float(ours.get("width")), 2 * float(peer.get("width")))

    def test_the_docs_match_the_recorded_run(self):
        self.primer(0, "charts", "--check")


TOY = """#include "harness.h"
__global__ void one(unsigned *out, unsigned value) { *out = value; }
void runCases(const Torch *) {}
int main(int argc, char **argv) {
    unsigned *d, peerValue = atoi(argv[1]);
    CHECK(cudaMalloc(&d, 8));
    one<<<1, 1>>>(d + 1, 1);
    Case toy("toy", "1", 70001, 0);
    toy.countItems(5, "keys");
    toy.tuned("ours", [=] { one<<<1, 1>>>(d, 1); });
    toy.peer("theirs", [=] { if (peerValue) one<<<1, 1>>>(d, peerValue); });
    toy.plainCopy();
    toy.plainRead();
    toy.run([=] { poisonDevice(d, 4); }, [=] { checkDeviceWords("toy", d + 1, d, 1); });
    CHECK(cudaFree(d));
}
"""
LIBRARY = """#include <stdio.h>
#include <stdlib.h>
void benchMain(void *torch, int device) {
    printf("Device %%d: Card\\n%%s\\n", device, %s);
    fflush(stdout);
    if (%d) exit(1);
}
"""


class Measuring(PrimerTest):
    def test_the_harness_verifies_every_contender_and_reports_each(self):
        program = self.scratch / "toy"
        command = [os.environ["PRIMER_CUEMU"], f"-I{ROOT / 'bench'}", self.write("toy.cu", TOY)]
        subprocess.run([*command, "-o", program], check=True)
        lines = subprocess.check_output([program, "1"], text=True).splitlines()
        (case,) = results.cases_from_rows([json.loads(line) for line in lines])
        self.assertEqual([t.role for t in case.timings], ["tuned", "peer", "plain", "plain"])
        self.assertEqual((case.items, case.unit), (5, "G keys/s"))
        for wrong_or_idle in ("2", "0"):
            done = subprocess.run([program, wrong_or_idle], capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stdout), (1, ""))

    def bench(self, names, lessons):
        """`primer bench --out` on made-up libraries and lessons, with nothing to build."""
        for name in names:
            case = dataclasses.asdict(case_with(("a", "tuned", 1), family=name))
            row = json.dumps(case | case.pop("timings")[0])
            source = self.write(f"bench/{name}.c", LIBRARY % (json.dumps(row), name == "add"))
            library = source.with_name(f"libbench_{name}.so")
            subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library], check=True)
        self.write("bin/lesson", '#!/bin/sh\necho "$2"\nexit "$1"\n', 0o755)
        with (
            mock.patch("primer.backend.choose", return_value=Backend("gpu", "made up", "true")),
            mock.patch("primer.course.configure", return_value=self.scratch),
            mock.patch("primer.cmake.build"),
            mock.patch("primer.benchmarks.blocks.lesson_commands", return_value=lessons),
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()) as said,
        ):
            out = self.scratch / "run.json"
            code = cli.main(["bench", *names, "lessons", "--no-torch", f"--out={out}"])
        return code, said.getvalue()

    def test_a_failure_costs_only_its_own_rows_and_spoils_no_record(self):
        record, partial = self.write("run.json", "earlier"), self.scratch / "run.json.partial"
        code, said = self.bench(["sum", "add", "overlap"], ["lesson 1", "lesson 77", "lesson 0"])
        self.assertEqual((code, record.read_text()), (1, "earlier"))
        self.assertIn("error: add, lesson 1 failed", said)
        kept = results.load(partial)
        self.assertEqual(list(kept.families()), ["sum", "add", "overlap"])
        self.assertEqual(kept.outputs, {"lesson 0": "--device=0\n"})

        self.assertEqual(self.bench(["sum"], [])[0], 0)
        self.assertEqual(results.load(record).machine["device"], "Card")
        self.assertFalse(partial.exists())
