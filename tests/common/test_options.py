import random
import subprocess

from cases import EMULATED, PROGRAM, CaseTest


class Sizes(CaseTest):
    def read(self, texts):
        return self.expect(0, "", "sizes", stdin="\n".join(texts) + "\n").stdout.splitlines()

    def test_spellings(self):
        good = {"1000": 1000, "1e6": 10**6, "1E+3": 1000, "2.5e3": 2500, "16M": 2**24, "4k": 4096}
        good |= {"1G": 2**30, "2^24": 2**24, "1<<24": 2**24, "3<<2": 12, "10^3": 1000, "007": 7}
        good |= {"2^28-3": 2**28 - 3, "2^32+5": 2**32 + 5, "2^48": 2**48, "1^999999999999": 1}
        self.assertEqual(self.read(good), [f"ok {value}" for value in good.values()])

    def test_refusals(self):
        malformed = ["", "abc", "12x", "1.5", "1.000", "1,000", "1e", "1e-3", "2^", "0x10", " 5"]
        malformed += ["nan", "inf", "1.25e1", "5MB", "1<24", "+", "5-", "２"]
        large = ["2^49", "2^64", "1<<64", "1e30", "9" * 40, "18446744073709551617", "2^48+1"]
        large += ["99999999G", "2^70-2^70", "1<<18446744073709551616"]
        for status, texts in (("malformed", malformed), ("large", large), ("negative", ["-5"])):
            self.assertEqual(self.read(texts), [f"{status} 0"] * len(texts), texts)

    def test_agrees_with_unbounded_integers(self):
        rng = random.Random(1)
        cases = {}
        for _ in range(1000):
            a, b = rng.randrange(10 ** rng.randint(1, 22)), rng.randrange(70)
            cases |= {f"{a}": a, f"{a}^{b}": a**b, f"{a}<<{b}": a << b, f"{a}e{b}": a * 10**b}
            cases[f"{a}M"] = a << 20
        expected = [f"ok {value}" if value <= 2**48 else "large 0" for value in cases.values()]
        self.assertEqual(self.read(cases), expected)


class Options(CaseTest):
    def test_defaults_depend_on_the_back_end(self):
        n = 1000 if EMULATED else 2**24
        self.expect(0, f"n={n} nx=0 ny=0 block=256x1x1 seed=1 repeat=21 device=0", "vector")

    def test_values(self):
        self.expect(0, "n=5 ", "vector", "--n=5")
        self.expect(0, "n=5 ", "vector", "--n", 5)
        self.expect(0, "seed=0 repeat=3 device=2", "vector", "--seed=0", "--repeat=3", "--device=2")
        self.expect(0, "n=0 nx=9 ny=7 block=16x4x1", "matrix", "--nx", 9, "--block", "16X4")
        self.expect(0, "block=64x1x1", "matrix", "--block", 64)

    def test_volumes_and_files(self):
        self.expect(0, "nz=3 radius=2 input=none output=none", "volume")
        words = ["--nz=9", "--radius", 4, "--input", "my a.pgm", "--output=b"]
        self.expect(0, "nz=9 radius=4 input=my a.pgm output=b", "volume", *words)
        self.expect(0, "read the input from this file\n", "volume", "--help")

    def test_every_lesson_program_has_the_usual_help(self):
        listed = (PROGRAM.parents[1] / "programs.txt").read_text().splitlines()
        for line in set(listed) - {"", "02_vector_add first_add"}:  # That one uses only CHECK.
            with self.subTest(line):
                name = line.split()[1]
                done = subprocess.run(
                    [PROGRAM.parent / name, "--help"], capture_output=True, text=True
                )
                if "skipped: this needs " not in done.stderr:  # A stand-in has no options.
                    self.assertEqual(done.returncode, 0)
                    self.assertRegex(done.stdout, f"(?s)^usage: {name} .*--device")

    def test_help_lists_only_what_applies(self):
        text = self.expect(0, "(default 32x8)", "matrix", "--help").stdout
        self.assertIn("--device", text)
        self.assertNotIn("--seed", text)

    def test_bad_usage_names_the_cause(self):
        for message, line in {
            "--n 0 is too small: it must be at least 1": "vector --n 0",
            "--n -5 is too small": "vector --n -5",
            "'ten' is not a whole number": "vector --n ten",
            "'' is not a whole number": "vector --n=",
            "--n 1e99 is too large": "vector --n 1e99",
            "--n needs a value": "vector --n",
            "unknown option '--nx'": "vector --nx 4",
            "unknown option '--n'": "matrix --n 4",
            "unknown option '1000'": "vector 1000",
            "--json takes no value": "vector --json=1",
            "at most 1024 threads": "vector --block 2048",
            "--block 32x33 is too large": "matrix --block 32x33",
            "--block 2^32x2^32 is too large": "matrix --block 2^32x2^32",
            "too many dimensions": "vector --block 32x8",
            "'32x' is not a block size": "matrix --block 32x",
            "'0' is not a block size": "vector --block 0",
            "matrix is too large": "matrix --nx 2^40 --ny 2^40",
            "volume is too large": "volume --nx 2^20 --ny 2^20 --nz 2^40",
            "--input needs a value, as in --input FILE": "volume --input",
            "--radius 0 is too small": "volume --radius 0",
            "at most 1000": "vector --repeat 1001",
            "at most 4294967295": "vector --seed 2^32",
            "--device -1 is too small": "vector --device -1",
        }.items():
            self.expect(2, message, *line.split())
