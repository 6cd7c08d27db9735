// Writes CUEMU_REPORT. docs/diagnostics.md describes the format.
#ifndef CUEMU_PROCESS_REPORT_FILE_H
#define CUEMU_PROCESS_REPORT_FILE_H

void emuWriteReport(const char *path, int exitCode);

#endif
