// CUEMU_TRACE=FILE: records which thread touched which element. docs/trace.md has the format.
#ifndef CUEMU_TRACE_RECORDING_H
#define CUEMU_TRACE_RECORDING_H

// Becomes the run's observer. Exits with code 2 if the file cannot be written.
void emuStartRecording(const char *path);

#endif
