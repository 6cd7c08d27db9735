// Lets a test run a program several times in one process: PROGRAM ARGS... @then ARGS...
// On a GPU, starting CUDA takes far longer than a small run, and is then paid for once. The
// linker's --wrap=main puts this in front of the program's own main, which knows nothing of it.
#include <stdio.h>
#include <string.h>

int __real_main(int argc, char **argv, char **environment);

int __wrap_main(int argc, char **argv, char **environment) {
    for (int start = 0;;) {
        int end = start + 1;
        while (end < argc && strcmp(argv[end], "@then") != 0)
            end++;
        if (start == 0 && end == argc)
            return __real_main(argc, argv, environment);

        argv[start] = argv[0];
        argv[end] = NULL;
        for (int i = start; i < end; i++)
            printf(i == start ? "\n$ %s" : " %s", argv[i]);
        printf("\n");
        int code = __real_main(end - start, argv + start, environment);
        if (code != 0)
            return code;
        if (end == argc) {
            printf("Every run has ended.\n"); // An exit(0) on the way would not get here.
            return 0;
        }
        start = end;
    }
}
