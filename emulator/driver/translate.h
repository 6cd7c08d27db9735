// Takes one source file through the steps: prepare, preprocess, rewrite, compile.
#ifndef CUEMU_DRIVER_TRANSLATE_H
#define CUEMU_DRIVER_TRANSLATE_H

#include "driver/sources.h"
#include "driver/toolchain.h"
#include "rewriter/lexer.h"
#include "rewriter/rewrite.h"

typedef struct {
    Language language;
    PreparedSource source;
    Text text;     // What the latest step made.
    bool hasHooks; // Set by rewrite: whether the compiler is to report its accesses.
    // What compile() needs to say what nvcc would reject.
    Inclusions inclusions;
    bool hasDevicePass;
    Text hostPass; // Before the device pass was merged into it.
    Rewritten rewritten;
} Unit;

// Each of these ends the program, after the messages, if its step fails.
Unit preprocess(Toolchain toolchain, const Options *options, Input input);
void rewrite(Toolchain toolchain, const Options *options, Unit *unit);
void compile(Toolchain toolchain, const Options *options, const Unit *unit, const char *object);
void runTool(Strings command, const char *input, const char *output);

#endif
