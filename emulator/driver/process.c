#include "driver/process.h"

#include "support/files.h"
#include "support/messages.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

// Enough for any honest list of errors; a template gone wrong can print without end.
enum { MOST_OUTPUT = 1 << 20 };

static const char *scratchFolder;
static Strings scratchFiles;
static volatile sig_atomic_t child;
static bool echo;

static void removeScratch(void) {
    for (size_t i = 0; i < scratchFiles.count; i++)
        unlink(scratchFiles.items[i]);
    if (scratchFolder)
        rmdir(scratchFolder);
}

static void onSignal(int number) {
    if (child > 0) {
        kill(child, number);
        waitpid(child, NULL, 0);
    }
    removeScratch(); // NOLINT(bugprone-signal-handler): it only calls unlink and rmdir.
    signal(number, SIG_DFL);
    raise(number);
}

static const char *removeAtEnd(const char *path) {
    if (scratchFiles.count == 0) {
        atexit(removeScratch);
        const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
        for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
            if (signal(signals[i], onSignal) == SIG_IGN)
                signal(signals[i], SIG_IGN);
    }
    addItem(&scratchFiles, path);
    return path;
}

static void makeScratchFolder(void) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    scratchFolder = mkdtemp(format("%s/cuemu-XXXXXX", parent));
    if (!scratchFolder)
        fail("cannot make a folder in %s: %s. Set TMPDIR to a writable one", parent,
             strerror(errno));
}

const char *scratchPath(const char *extension) {
    if (!scratchFolder)
        makeScratchFolder();
    return removeAtEnd(format("%s/%zu%s", scratchFolder, scratchFiles.count, extension));
}

const char *draftOf(const char *output) {
    const char *folder = format("%s.", folderOf(output));
    // /dev/stdout and /dev/fd/1 look like files while they are redirected to one.
    bool isSpecial = (access(output, F_OK) == 0 && !isFile(output)) || isSameFile(folder, "/dev") ||
                     isSameFile(folder, "/dev/fd");
    if (isSpecial || access(folder, W_OK) != 0)
        return output;
    // Only the extension differs, since a compiler names its side files after the rest.
    const char *draft = format("%s%s.part%d", folderOf(output), stemOf(output), (int)getpid());
    unlink(draft);
    return removeAtEnd(draft);
}

void publish(const char *draft, const char *output) {
    // Some flags, such as -fsyntax-only, make a compiler succeed without writing anything.
    if (draft != output && rename(draft, output) != 0 && errno != ENOENT)
        fail("cannot write %s: %s", output, strerror(errno));
}

void echoCommands(bool enabled) {
    echo = enabled;
}

static Text collect(int descriptor) {
    Text text = emptyText();
    char chunk[4096];
    for (ssize_t length; (length = read(descriptor, chunk, sizeof chunk)) > 0;)
        if (text.length < MOST_OUTPUT)
            addBytes(&text, chunk, (size_t)length);
    close(descriptor);
    return text;
}

// Collected messages are parsed, so they must be in English with plain quotes.
static char **plainEnvironment(void) {
    Strings variables = {0};
    addItem(&variables, "LC_ALL=C");
    for (char **variable = environ; *variable; variable++)
        if (!startsWith(*variable, "LC_ALL="))
            addItem(&variables, *variable);
    addItem(&variables, NULL);
    return (char **)variables.items;
}

int runCommand(Strings command, Text *output) {
    for (size_t i = 0; echo && i < command.count; i++)
        fprintf(stderr, "%s%c", command.items[i], i + 1 < command.count ? ' ' : '\n');
    Strings words = {0};
    addItems(&words, command);
    addItem(&words, NULL);

    int ends[2] = {-1, -1};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output) {
        if (pipe(ends) != 0)
            fail("cannot make a pipe: %s", strerror(errno));
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
        posix_spawn_file_actions_addclose(&actions, ends[0]);
        posix_spawn_file_actions_addclose(&actions, ends[1]);
    }
    pid_t process;
    int problem = posix_spawnp(&process, words.items[0], &actions, NULL, (char **)words.items,
                               output ? plainEnvironment() : environ);
    posix_spawn_file_actions_destroy(&actions);
    if (problem)
        fail("cannot run %s: %s", words.items[0], strerror(problem));
    child = process;
    if (output) {
        close(ends[1]);
        *output = collect(ends[0]);
    }
    int status;
    if (waitpid(process, &status, 0) < 0)
        fail("cannot wait for %s: %s", words.items[0], strerror(errno));
    child = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool isProgram(const char *path) {
    return isFile(path) && access(path, X_OK) == 0;
}

const char *findProgram(const char *name) {
    if (strchr(name, '/'))
        return isProgram(name) ? name : NULL;
    const char *searchPath = getenv("PATH");
    Strings folders = split(searchPath ? searchPath : "/usr/bin:/bin", ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = format("%s/%s", folders.items[i], name);
        if (isProgram(path))
            return path;
    }
    return NULL;
}
