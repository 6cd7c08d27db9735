"""A real Slurm of one node, on this machine's loopback, that lasts as long as a test class."""

import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

PATH = f"{os.environ['PATH']}:/usr/sbin"
INSTALLED = all(shutil.which(name, path=PATH) for name in ("slurmctld", "slurmd", "sbatch"))

# Its GPU is only a number to hand out.
CONFIGURATION = """\
ClusterName=primer
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/none
CredType=cred/none
SlurmUser={user}
SlurmdUser={user}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=node NodeHostname=127.0.0.1 NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:1
PartitionName=main Nodes=node Default=YES State=UP
"""


def _free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


def start(add_cleanup):
    """Returns the settings with which Slurm's commands reach it."""
    folder = Path(tempfile.mkdtemp(prefix="primer-slurm-"))  # Slurm takes no space in a path.
    add_cleanup(shutil.rmtree, folder)
    host, user = socket.gethostname().partition(".")[0], getpass.getuser()
    configuration = CONFIGURATION.format(host=host, ports=_free_ports(), user=user, folder=folder)
    (folder / "slurm.conf").write_text(configuration)
    (folder / "gres.conf").write_text("Name=gpu File=/dev/null\n")
    settings = {"SLURM_CONF": str(folder / "slurm.conf")}
    environment = {**os.environ, **settings, "PATH": PATH}
    with (folder / "log").open("w") as log:
        for command in (["slurmctld", "-D"], ["slurmd", "-D", "-N", "node"]):
            daemon = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
            add_cleanup(daemon.wait)
            add_cleanup(daemon.terminate)
    deadline = time.monotonic() + 90
    state = ["sinfo", "--noheader", "--format=%t"]
    while subprocess.run(state, env=environment, capture_output=True).stdout != b"idle\n":
        assert time.monotonic() < deadline, (folder / "log").read_text()
        time.sleep(0.2)
    return settings
