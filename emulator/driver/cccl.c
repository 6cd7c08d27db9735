#include "driver/cccl.h"

#include "driver/process.h"
#include "support/encoding.h"
#include "support/files.h"
#include "support/memory.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_THRUST = 200800, LARGEST_VERSION_HEADER = 1 << 16 };

const char *const howToInstallCccl =
    "python3 -m pip install --target ~/.local/share/cuemu nvidia-cuda-cccl";

static bool isCcclInUse;

unsigned ccclPartsMissed(Text messages) {
    if (strstr(messages.data, "thrust/"))
        return USES_THRUST | USES_LIBCUDACXX;
    const char *forms[] = {"error: cuda/", "error: nv/", "error: 'cuda/", "error: 'nv/"};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (strstr(messages.data, forms[i]))
            return USES_LIBCUDACXX;
    return 0;
}

// NVIDIA's CUB brings in parts of the other two, and programs name those without an #include.
static unsigned partsNamedIn(Text preprocessed) {
    unsigned parts = 0;
    Tokens tokens = lexPreprocessed(preprocessed);
    for (const Token *token = tokens.first; token < tokens.end; token++)
        if (!token->inSystemHeader && isAny(token, "thrust cuda") && is(token + 1, "::"))
            parts |= USES_LIBCUDACXX | (is(token, "thrust") ? USES_THRUST : 0);
    return parts;
}

unsigned ccclPartsUsed(Text preprocessed) {
    if (strstr(preprocessed.data, "/thrust/detail/config.h\""))
        return USES_THRUST | USES_LIBCUDACXX;
    unsigned parts = strstr(preprocessed.data, "/cuda/__cccl_config\"") ? USES_LIBCUDACXX : 0;
    return strstr(preprocessed.data, "/util_type.cuh\"") ? parts | partsNamedIn(preprocessed)
                                                         : parts;
}

bool holdsCccl(const char *folder) {
    Text header;
    if (readFile(format("%s/thrust/version.h", folder), LARGEST_VERSION_HEADER, &header))
        return false;
    const char *name = "#define THRUST_VERSION ", *definition = strstr(header.data, name);
    return definition && strtol(definition + strlen(name), NULL, 10) >= OLDEST_THRUST &&
           isFile(format("%s/cuda/std/version", folder));
}

// The real path, since a sandbox may lack a link such as /usr/local/cuda.
static const char *firstMatch(const char *pattern) {
    const char *found = NULL;
    glob_t matches;
    if (glob(pattern, 0, NULL, &matches) != 0)
        return NULL;
    for (size_t i = 0; !found && i < matches.gl_pathc; i++) {
        char *path = realpath(matches.gl_pathv[i], NULL);
        if (path && holdsCccl(path))
            found = format("%s", path);
        free(path);
    }
    globfree(&matches);
    return found;
}

// Under a toolkit's folder, a prefix such as /usr, or a folder that pip has installed into.
static const char *findUnder(const char *root) {
    const char *layouts[] = {"include/cccl",
                             "include",
                             "targets/*/include/cccl",
                             "nvidia/cu*/include/cccl",
                             "nvidia/cuda_cccl/include",
                             "lib/python3*/site-packages/nvidia/cu*/include/cccl",
                             "lib/python3*/site-packages/nvidia/cuda_cccl/include"};
    const char *found = NULL;
    for (size_t i = 0; root && *root && !found && i < COUNT_OF(layouts); i++)
        found = firstMatch(format("%s/%s", root, layouts[i]));
    return found;
}

const char *findCccl(const char *preferred) {
    const char *named = getenv("CUEMU_CCCL"), *home = getenv("HOME"), *nvcc = findProgram("nvcc");
    if (preferred)
        return preferred;
    if (named && *named)
        return holdsCccl(named) ? named : findUnder(named);
    const char *roots[] = {home ? format("%s/.local/share/cuemu", home) : NULL,
                           getenv("VIRTUAL_ENV"),
                           getenv("CONDA_PREFIX"),
                           nvcc ? format("%s..", folderOf(nvcc)) : NULL,
                           getenv("CUDA_HOME"),
                           "/usr/local/cuda*",
                           home ? format("%s/.local", home) : NULL,
                           "/usr/local",
                           "/usr"};
    const char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(roots); i++)
        found = findUnder(roots[i]);
    return found;
}

Strings ccclFlags(const char *folder, unsigned parts) {
    Strings flags = {0};
    isCcclInUse = parts != 0;
    if (!isCcclInUse)
        return flags;
    // Last in the search: CUDA 12 keeps CCCL among the toolkit's other headers.
    addItem(&flags, "-idirafter");
    addItem(&flags, folder);
    addItems(&flags, split("-include cuemu/cccl.h", " "));
    if (parts & USES_THRUST)
        addItem(&flags, "-D__CUEMU_THRUST__");
    return flags;
}

// NULL for a header that works here.
static const char *refusalOf(const char *header) {
    const char *needGpu = "cuda/std/barrier cuda/latch cuda/std/latch cuda/semaphore "
                          "cuda/std/semaphore cuda/ptx cuda/annotated_ptr cuda/warp "
                          "cuda/discard_memory cuda/work_stealing cuda/memory_resource";
    if (startsWith(header, "cub/"))
        return format("this part of CUB (%s)", header);
    if (startsWith(header, "thrust/system/cuda/") || startsWith(header, "thrust/async/"))
        return format("this part of Thrust (%s)", header);
    if (hasWord(needGpu, header, strlen(header)))
        return format("this part of libcu++ (%s)", header);
    return NULL;
}

static bool isInCccl(const char *header) {
    return startsWith(header, "thrust/") || startsWith(header, "cub/") ||
           startsWith(header, "cuda/") || startsWith(header, "nv/");
}

// The compiler finds Debian's old Thrust by itself.
static void refuseOldThrust(Inclusions inclusions) {
    for (size_t i = 0; i < inclusions.count && errorCount() == 0; i++) {
        Inclusion inclusion = inclusions.items[i];
        const char *path = strstr(inclusion.file, "/include/thrust/");
        if (path && inclusion.isSystem && !inclusion.isFromSystem)
            explainMissingCccl(inclusion.from, path + strlen("/include/"));
    }
}

static bool choosesByTarget(const char *path) {
    Text text;
    return !readFile(path, LARGEST_SOURCE, &text) &&
           (strstr(text.data, "NV_IF_TARGET") || strstr(text.data, "NV_IF_ELSE_TARGET") ||
            strstr(text.data, "NV_DISPATCH_TARGET"));
}

// <nv/target> tests __CUDA_ARCH__ on behalf of the file that uses its macros. It then counts as one
// of the user's own headers, so that the file gets a pass for the device.
static void adoptTargetMacros(Inclusions *inclusions, Inclusions all, const char *prefix) {
    for (size_t i = 0; i < all.count; i++) {
        Inclusion inclusion = all.items[i];
        if ((!inclusion.isSystem && choosesByTarget(inclusion.file)) ||
            (!inclusion.isFromSystem && choosesByTarget(inclusion.from.file))) {
            APPEND(*inclusions, ((Inclusion){.file = format("%snv/detail/__target_macros", prefix),
                                             inclusion.from}));
            return;
        }
    }
}

Inclusions screenCccl(Inclusions inclusions, const char *folder) {
    if (!isCcclInUse) {
        refuseOldThrust(inclusions);
        return inclusions;
    }
    Inclusions others = {0};
    const char *prefix = endsWith(folder, "/") ? folder : format("%s/", folder);
    for (size_t i = 0; i < inclusions.count; i++) {
        Inclusion inclusion = inclusions.items[i];
        const char *header =
            startsWith(inclusion.file, prefix) ? inclusion.file + strlen(prefix) : "";
        if (!isInCccl(header))
            APPEND(others, inclusion);
        else if (!inclusion.isFromSystem && refusalOf(header))
            refuseAt(inclusion.from, refusalOf(header));
    }
    adoptTargetMacros(&others, inclusions, prefix);
    return others;
}

bool explainMissingCccl(Place place, const char *header) {
    if (!isInCccl(header))
        return false;
    if (refusalOf(header))
        refuseAt(place, refusalOf(header));
    else if (isCcclInUse)
        errorAt(place, "check the spelling.", "the installed CCCL has no header %s", header);
    else
        errorAt(place,
                format("install it with `%s`, or name its folder in CUEMU_CCCL.", howToInstallCccl),
                "%s needs CCCL 2.8 or later, the library that holds Thrust and libcu++", header);
    return true;
}
