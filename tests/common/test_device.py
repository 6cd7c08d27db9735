import json
import re

from cases import EMULATED, CaseTest


class Timing(CaseTest):
    def test_median_and_spread_ignore_an_outlier(self):
        self.expect(0, "4 0.5\n", "samples", 900, 3, 5, 4, 1)
        self.expect(0, "2.5 0.4\n", "samples", 4, 1, 3, 2)
        self.expect(0, "7 0\n", "samples", 7)

    def test_only_a_gpu_prints_times(self):
        text = self.expect(0, "Verified", "timer").stdout
        rates = re.findall(r" ms|GB/s|TFLOP/s|of peak|fits in L2 cache", text)
        self.assertEqual(len(set(rates)), 0 if EMULATED else 5, text)
        self.assertEqual("model: 1 launch" in text, EMULATED)

    def test_json_is_all_of_stdout(self):
        done = self.expect(0, "", "timer", "--json")
        document = json.loads(done.stdout)
        self.assertEqual((document["version"], document["verified"]), (1, True))
        device, timing, *_ = document["records"]
        self.assertEqual(device["emulated"], EMULATED)
        self.assertEqual(timing["name"], 'a "quoted" label')
        self.assertEqual("median_ms" in timing, not EMULATED)
        self.assertIn("Verified", done.stderr)

    def test_json_is_whole_after_a_failure(self):
        done = self.expect(2, "not enough device memory", "timer", "--json", "--n", "2^44")
        self.assertFalse(json.loads(done.stdout)["verified"])


class ChecksOnTheDevice(CaseTest):
    def test_input_is_the_same_on_both_sides(self):
        self.expect(0, "Verified: 3 checks", "on_device", "none")

    def test_faults_are_counted_and_the_first_is_shown(self):
        text = "2000 of 3000 elements differ\n  the first: [300] expected 1."
        self.expect(1, text, "on_device", "poison")
        self.expect(
            1, "floats: 1 of 3000 elements differ\n  the first: [2999]", "on_device", "float"
        )
        self.expect(1, "words: 1 of 3000 elements differ\n  the first: [1234]", "on_device", "word")

    def test_a_check_that_leaves_out_an_element_fails(self):
        self.expect(1, "compared 2999 elements of 3000", "on_device", "short")


class Requirements(CaseTest):
    def test_device_number(self):
        self.expect(2, "there is no device 99", "timer", "--device", 99)

    def test_host_memory(self):
        self.expect(0, "", "require", "host", 1000)
        self.expect(2, "not enough host memory", "require", "host", 2**50)

    def test_grid(self):
        self.expect(0, "", "require", "grid", 2**31 - 1)
        self.expect(2, "needs 4294967297 blocks", "require", "grid", 2**32 + 1)

    def test_capability(self):
        self.expect(0, "", "require", "capability", 5)
        self.expect(77, "time travel: needs compute capability 99.0", "require", "capability", 99)

    def test_managed_memory_can_be_forbidden(self):
        self.expect(77, "PRIMER_NO_MANAGED", "require", "managed_percent", 1, PRIMER_NO_MANAGED="1")
