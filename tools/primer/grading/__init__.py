"""Grades a class, and writes what an instructor hands out.

`session` is the whole story of one run. `intake` finds the students and their answers in a
download, and the `ledger` adds them to those of earlier runs. `verdicts` has each answer checked by
the `checker`, inside a `sandbox`, in `workers` or on `slurm`. `gradebook` applies the `paperwork`
to the marks, `reports`, `overview` and `changes` write them up, and the `store` keeps it all.

A student pack comes from `pack`, and `gradescope` runs inside the autograder.
"""
