// The runtime reads its own executable rather than run addr2line, which a sandbox may not have.
#include "symbols/image.h"

#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    uintptr_t begin, end;
    bool readOnly;
} Segment;

static LIST(Segment) segments;
static uintptr_t loadBias;

static int noteSegments(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    if (segments.count == 0) // The executable comes first.
        loadBias = object->dlpi_addr;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &object->dlpi_phdr[i];
        if (header->p_type != PT_LOAD && header->p_type != PT_GNU_RELRO)
            continue;
        uintptr_t begin = object->dlpi_addr + header->p_vaddr;
        bool readOnly = header->p_type == PT_GNU_RELRO || !(header->p_flags & PF_W);
        APPEND(segments, (Segment){begin, begin + header->p_memsz, readOnly});
    }
    return 0;
}

static void findSegments(void) {
    dl_iterate_phdr(noteSegments, NULL);
}

static void loadSegments(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, findSegments);
}

static int noteThreadLocals(struct dl_phdr_info *program, size_t size, void *result) {
    (void)size;
    const uint8_t *begin = program->dlpi_tls_data;
    for (int i = 0; i < program->dlpi_phnum; i++)
        if (program->dlpi_phdr[i].p_type == PT_TLS)
            *(Bytes *)result = (Bytes){begin, begin + program->dlpi_phdr[i].p_memsz};
    return 1; // The executable comes first.
}

Bytes emuThreadLocals(void) {
    static THREAD_LOCAL Bytes found;
    if (!found.at)
        dl_iterate_phdr(noteThreadLocals, &found);
    return found;
}

static bool inSegment(uintptr_t address, bool readOnly) {
    loadSegments();
    for (size_t i = 0; i < segments.count; i++) {
        const Segment *segment = &segments.items[i];
        if (segment->readOnly == readOnly && address >= segment->begin && address < segment->end)
            return true;
    }
    return false;
}

bool emuIsReadOnly(uintptr_t address) {
    return inSegment(address, true);
}

bool emuIsHostVariable(uintptr_t address) {
    return inSegment(address, false);
}

uintptr_t emuLoadBias(void) {
    loadSegments();
    return loadBias;
}

static Bytes mapExecutable(void) {
    int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0) // A sandbox may have no /proc.
        file = open((const char *)getauxval(AT_EXECFN), O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (Bytes){0};
    struct stat status;
    const uint8_t *image = MAP_FAILED;
    if (fstat(file, &status) == 0 && (size_t)status.st_size >= sizeof(ElfW(Ehdr)))
        image = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return image == MAP_FAILED ? (Bytes){0} : (Bytes){image, image + status.st_size};
}

Bytes emuSection(const char *name) {
    static Bytes file;
    if (!file.at)
        file = mapExecutable();
    if (!file.at || memcmp(file.at, ELFMAG, SELFMAG) != 0)
        return (Bytes){0};

    const ElfW(Ehdr) *header = (const void *)file.at;
    const ElfW(Shdr) *sections = (const void *)(file.at + header->e_shoff);
    if (header->e_shnum == 0 || (const uint8_t *)(sections + header->e_shnum) > file.end)
        return (Bytes){0};
    const char *names = (const char *)file.at + sections[header->e_shstrndx].sh_offset;
    for (const ElfW(Shdr) *section = sections; section < sections + header->e_shnum; section++) {
        const uint8_t *begin = file.at + section->sh_offset;
        if (strcmp(names + section->sh_name, name) == 0 && !(section->sh_flags & SHF_COMPRESSED))
            return (Bytes){begin, begin + section->sh_size};
    }
    return (Bytes){0};
}
