"""Starts gdb, and teaches it about kernels. The files named in_gdb* run in gdb's own Python."""
