from cases import CaseTest


class CheckMacro(CaseTest):
    def test_is_one_statement_and_evaluates_once(self):
        self.expect(0, "calls=1", "check", 0)
        self.expect(0, "else\ncalls=0", "check", -1)

    def test_failure_says_where_what_and_what_next(self):
        text = self.expect(1, "counted(error) failed", "check", 2).stderr
        self.assertRegex(text, r"common_cases\.cu:\d+: error")
        self.assertIn("cudaErrorMemoryAllocation (2): out of memory\n  hint: use a smaller", text)

    def test_installation_errors_have_a_fix(self):
        self.expect(1, "holds no code for this GPU. Rebuild", "check", 209)
        self.expect(1, "driver is too old to compile its PTX", "check", 222)
        self.expect(1, "CUDA_VISIBLE_DEVICES", "check", 100)


class Results(CaseTest):
    def test_matches(self):
        for pair in (
            *("float 1 1.0000005", "float 0 -0", "float inf inf", "float 1e-30 1e-30"),
            *("double 1 1.0000000000001", "double 0 1e-21", "int -7 -7", "unsigned 4e9 4e9"),
            *("value 100 100.5", "error 2 2", "that 1 1", "count 5e9 5e9"),
        ):
            self.expect(0, "Verified: 1 check passed", "compare", *pair.split())

    def test_mismatches(self):
        for pair in (
            *("float 1 1.00001", "float 1e-30 0", "float 1 nan", "float nan 1", "float nan nan"),
            *("float inf 3e38", "float 3e38 inf", "float inf -inf", "double 1 1.00000000001"),
            *("double 1 nan", "int 16777216 16777217", "unsigned 0 1", "value 100 102"),
            *("value 1 nan", "error 2 0", "that 1 2", "count 4294967297 1"),
        ):
            self.expect(1, "wrong result", "compare", *pair.split())

    def test_no_check_is_no_verification(self):
        self.expect(1, "without checking any result", "compare", "nothing", 0, 0)

    def test_patterns(self):
        self.expect(0, "Arrays match: 1000 elements", "spoil", 1, 0, 1, 0)
        self.expect(1, "232 of 1000 elements differ", "spoil", 768, 999, 1, "poison")
        self.expect(1, "768..999 were never written", "spoil", 768, 999, 1, "poison")
        self.expect(1, "element 999 was never written", "spoil", 999, 999, 1, "poison")
        self.expect(1, "1..999, in steps of 2, are zero", "spoil", 1, 999, 2, 0)
        self.expect(1, "0..9 are NaN", "spoil", 0, 9, 1, "nan")
        text = self.expect(1, "5..99 are wrong", "spoil", 5, 99, 1, 7).stderr
        self.assertEqual(text.count(", got 7\n"), 5)


class Input(CaseTest):
    def columns(self, seed):
        lines = self.expect(0, "", "data", seed).stdout.splitlines()
        return list(zip(*(map(float, line.split()) for line in lines), strict=True))

    def test_seed_decides(self):
        self.assertEqual(self.columns(5), self.columns(5))
        self.assertNotEqual(self.columns(5)[0], self.columns(6)[0])

    def test_arrays_differ_and_stay_in_range(self):
        a, b, dice = self.columns(1)
        self.assertEqual(len({*a, *b}), 400)
        self.assertTrue(all(1 <= value < 2 for value in a + b))
        self.assertEqual(set(dice), {-2, -1, 0, 1, 2, 3})
