"""The roster, deadlines and adjustments that an instructor gives, and the files handed back."""
