// How the rewriter tells the runtime what arithmetic follows a branch, or a kernel's start. In
//
//     "w+ 12:3 13:5- 15:2"
//
// the first letter says whether the warp waits here for its loads. If the branch is taken, line 12
// issues 3 instructions and line 13 issues 5; if not, line 15 issues 2. "" says nothing.
#ifndef CUEMU_WORK_MARKS_H
#define CUEMU_WORK_MARKS_H

enum {
    CUEMU_WORK_WAITS = 'w',
    CUEMU_WORK_WAITS_IN_FOURS = '4', // At every fourth pass of the loop.
    CUEMU_WORK_GOES_ON = '.',
    CUEMU_WORK_TAKEN = '+',
    CUEMU_WORK_NOT_TAKEN = '-'
};

#endif
