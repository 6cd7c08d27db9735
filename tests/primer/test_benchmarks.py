import json
from xml.etree import ElementTree

from front_door import PrimerTest

from primer.benchmarks import charts, results, tables
from primer.commands.charts import fill_regions
from primer.errors import PrimerError

MACHINE = {"device": "Card", "driver": "1", "cuda": "2", "date": "2000-01-01"}


def case_with(*timings):
    shared = {"family": "add", "size": "big", "bytes": 1e9, "operations": 1e8, "target": 1.0}
    shared |= {"target_share": 0.9, "peak_gb_per_s": 1000, "spread": 0.01, "runs": 9}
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


class Record(PrimerTest):
    recorded = results.Results(MACHINE, [case_with(("a<b", "tuned", 1), ("c", "peer", 2))])

    def test_round_trip_and_refusals(self):
        path = self.scratch / "run.json"
        results.save(self.recorded, path)
        self.assertEqual(results.load(path), self.recorded)
        for text, message in ((json.dumps({"version": 2}), "version 2"), ("[1", "is not a file")):
            path.write_text(text)
            self.assertRaisesRegex(PrimerError, message, results.load, path)

    def test_regions_are_replaced_and_the_rest_is_kept(self):
        page = fill_regions("top\n<!-- bench: add -->\nold\n<!-- /bench -->\nend", self.recorded)
        self.assertRegex(page, r"(?s)^top\n.*\| a<b +\| 1000 \(1\.0%\) \|.*\nend$")
        self.assertNotIn("old", page)
        self.assertEqual(fill_regions(page, self.recorded), page)
        with self.assertRaisesRegex(PrimerError, "nothing for 'sum'"):
            fill_regions("<!-- bench: sum -->\n<!-- /bench -->", self.recorded)

    def test_another_card_fills_the_region_of_its_file(self):
        path = self.scratch / "benchmarks_old.json"
        slower = case_with(("a", "tuned", 4), ("c", "peer", 2))
        results.save(results.Results(MACHINE | {"device": "Old card"}, [slower]), path)
        page = "<!-- bench: targets -->\n<!-- /bench -->\n"
        page = fill_regions(page + page.replace("targets", path.name), self.recorded, [path])
        self.assertRegex(page, r"(?s)\nCard, .*2\.000×.*\nOld card, .*0\.500× +\| 1\.00× MISSED")

    def test_bars_are_to_scale(self):
        svg = ElementTree.fromstring(charts.ladder(self.recorded.cases[0], "Card"))
        ours, peer = (svg.find(f"{{*}}rect[@class='{role}']") for role in ("tuned", "peer"))
        self.assertEqual(float(ours.get("width")), 2 * float(peer.get("width")))

    def test_the_docs_match_the_recorded_run(self):
        self.primer(0, "charts", "--check")
