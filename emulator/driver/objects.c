// A link without the runtime would list every call of it as undefined. So those references become
// weak, which no linker complains of, and one is added that only cuemu's link defines.
#include "driver/objects.h"

#include "driver/process.h"
#include "support/files.h"
#include "support/messages.h"

#include <arpa/inet.h>
#include <elf.h>
#include <stdint.h>
#include <string.h>

enum { LARGEST_OBJECT = 1 << 30 };

// The linker prints a .gnu.warning section when its symbol is used, even if it then gives up for
// want of -lcudart. A constructor is never discarded, and its group makes it appear only once.
static const char advice[] =
    "\n__asm__(\".pushsection .gnu.warning." LINK_ADVICE_SYMBOL "; .string \\\""
    "cuemu compiled this, so cuemu must link it too. Run `make NVCC=cuemu CXX=cuemu`, "
    "or put cuemu in the place of g++ in the rule that links.\\\"; .popsection\\n"
    ".pushsection .init_array, \\\"awG\\\", %init_array, cuemu, comdat; .balign 8;"
    " .quad " LINK_ADVICE_SYMBOL "; .popsection\\n"
    // A weak reference to data would get a complaint about -fPIE, so this one is a definition.
    ".pushsection .bss; .weak cuemuParameters; cuemuParameters: .popsection\");\n";

static Text contentsOf(const char *path) {
    Text contents;
    const char *problem = readFile(path, LARGEST_OBJECT, &contents);
    if (problem)
        fail("cannot read %s: %s", path, problem);
    return contents;
}

// An archive opens with its index: a count, an offset for each symbol, and then their names.
static Strings symbolsDefinedBy(const char *archive) {
    enum { INDEX_OFFSET = 68 };
    const char *index = contentsOf(archive).data + INDEX_OFFSET;
    uint32_t count;
    memcpy(&count, index, sizeof count);
    Strings names = {0};
    for (const char *name = index + (ntohl(count) + 1) * sizeof count; names.count < ntohl(count);
         name += strlen(name) + 1)
        addItem(&names, name);
    return names;
}

static void weakenReferences(Text object, Strings names) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object.data;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(object.data + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_SYMTAB)
            continue;
        const char *strings = object.data + sections[table->sh_link].sh_offset;
        Elf64_Sym *symbols = (Elf64_Sym *)(object.data + table->sh_offset);
        size_t count = table->sh_size / sizeof *symbols;
        for (Elf64_Sym *each = symbols; each < symbols + count; each++)
            if (each->st_shndx == SHN_UNDEF && hasItem(names, strings + each->st_name))
                each->st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(each->st_info));
    }
}

void compileForLaterLink(Toolchain toolchain, const Options *options, Unit unit,
                         const char *object) {
    addString(&unit.text, advice);
    const char *compiled = scratchPath(".o");
    compile(toolchain, options, &unit, compiled);
    if (!isFile(compiled)) // As after -fsyntax-only.
        return;
    Text contents = contentsOf(compiled);
    if (startsWith(contents.data, ELFMAG)) // It is not, under clang's -flto.
        weakenReferences(contents, symbolsDefinedBy(toolchain.runtime));
    const char *draft = draftOf(object);
    writeFile(draft, contents);
    publish(draft, object);
}
