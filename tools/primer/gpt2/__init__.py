"""Runs chapter 25's model on published weights: their files, their text, and the program."""
