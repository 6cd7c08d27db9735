"""Tries bubblewrap as the grader's sandbox uses it, and knows the remedy where it fails."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_NOBODY = 65534
_APPARMOR_SAYS = re.compile(r"uid map: Permission denied|RTM_NEWADDR: Operation not permitted")


@dataclass(frozen=True)
class Trouble:
    what: str  # It goes on from "the sandbox".
    fix: str
    is_absent: bool = False


def trouble() -> Trouble | None:
    for program, package in (("bwrap", "bubblewrap"), ("prlimit", "util-linux")):
        if not shutil.which(program):
            return Trouble(
                f"needs {program}, which was not found", f"`sudo apt install {package}`", True
            )
    # Root is exempt from what stops others, but a grader that is root runs answers as another user.
    said = _refusal(None) or (_refusal(_NOBODY) if os.geteuid() == 0 else None)
    if not said:
        return None
    restricted = APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1"
    if restricted or _APPARMOR_SAYS.search(said):
        bwrap = os.path.realpath(shutil.which("bwrap") or "")
        profile = f"abi <abi/4.0>, profile bwrap {bwrap} flags=(unconfined) {{ userns, }}"
        fix = (
            "let bwrap make user namespaces, which AppArmor forbids on Ubuntu 24.04 "
            f"(kernel.{APPARMOR_SWITCH.name}):\n"
            f"  echo '{profile}' | sudo tee /etc/apparmor.d/bwrap\n"
            "  sudo apparmor_parser -r /etc/apparmor.d/bwrap"
        )
    else:
        fix = "allow user namespaces (sysctl user.max_user_namespaces), or leave the container."
    return Trouble(f"did not start: {said}", fix)


def _refusal(user: int | None) -> str | None:
    command = ["bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/"]
    command += ["--proc", "/proc", "--dev", "/dev", "true"]
    try:
        done = subprocess.run(
            command,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=60,
            user=user,
            cwd="/",
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (
        (done.stderr.strip()[:300] or f"exit code {done.returncode}") if done.returncode else None
    )
