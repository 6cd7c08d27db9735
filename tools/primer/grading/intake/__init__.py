"""From a download to its students and their files. `download.read` is the way in."""
