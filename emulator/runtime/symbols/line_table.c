// .debug_line holds a program for a small state machine, whose rows map addresses to lines.
#include "support/text.h"
#include "symbols/dwarf.h"

enum {
    EXTENDED = 0,
    COPY = 1,
    ADVANCE_PC = 2,
    ADVANCE_LINE = 3,
    SET_FILE = 4,
    SET_COLUMN = 5,
    CONST_ADD_PC = 8,
    FIXED_ADVANCE_PC = 9
};
enum { END_SEQUENCE = 1, SET_ADDRESS = 2 };

typedef struct {
    unsigned instructionBytes, lineRange, firstSpecial;
    int lineBase;
    Bytes argumentCounts;
} Encoding;

typedef struct {
    uint64_t address, file;
    int line, column;
} Row;

typedef struct {
    Row row, previous;
    bool discarded; // The linker dropped this function, and left its address at 0.
    const SourceFiles *files;
    SourceRanges *ranges;
} Machine;

static const char *joinPath(const char *folder, const char *name) {
    if (name[0] == '/' || !*folder || strcmp(folder, ".") == 0)
        return name;
    Text path = {0};
    emuAppend(&path, "%s/%s", folder, name);
    return path.bytes;
}

static void readFiles(Bytes *header, const char *unitFolder, SourceFiles *files) {
    LIST(const char *) folders = {0};
    APPEND(folders, "");
    for (const char *folder; *(folder = readString(header));)
        APPEND(folders, folder);
    APPEND(*files, NULL);
    for (const char *name; *(name = readString(header));) {
        uint64_t folder = readUnsigned(header);
        readUnsigned(header); // The file's date
        readUnsigned(header); // and size.
        SourceFile *file = emuAllocate(sizeof *file);
        file->name = joinPath(folder < folders.count ? folders.items[folder] : "", name);
        file->path = joinPath(unitFolder, file->name);
        APPEND(*files, file);
    }
    free(folders.items);
}

static void emitRow(Machine *machine) {
    Row from = machine->previous;
    if (!machine->discarded && from.address && from.address < machine->row.address &&
        from.file < machine->files->count)
        APPEND(*machine->ranges,
               (SourceRange){from.address, machine->row.address, machine->files->items[from.file],
                             from.line, from.column, 0});
    machine->previous = machine->row;
}

static void runExtended(Machine *machine, Bytes instruction) {
    uint64_t opcode = readFixed(&instruction, 1);
    if (opcode == SET_ADDRESS) {
        machine->row.address = readFixed(&instruction, sizeof(uintptr_t));
        machine->discarded = machine->row.address == 0;
    } else if (opcode == END_SEQUENCE) {
        emitRow(machine);
        machine->row = machine->previous = (Row){.file = 1, .line = 1};
    }
}

static void runInstruction(Machine *machine, const Encoding *encoding, Bytes *program) {
    Row *row = &machine->row;
    unsigned opcode = (unsigned)readFixed(program, 1);
    if (opcode >= encoding->firstSpecial) {
        unsigned step = opcode - encoding->firstSpecial;
        row->address += step / encoding->lineRange * encoding->instructionBytes;
        row->line += encoding->lineBase + (int)(step % encoding->lineRange);
        emitRow(machine);
        return;
    }
    switch (opcode) {
    case EXTENDED:
        runExtended(machine, takeBytes(program, readUnsigned(program)));
        break;
    case COPY:
        emitRow(machine);
        break;
    case ADVANCE_PC:
        row->address += readUnsigned(program) * encoding->instructionBytes;
        break;
    case ADVANCE_LINE:
        row->line += (int)readVariable(program, true);
        break;
    case SET_FILE:
        row->file = readUnsigned(program);
        break;
    case SET_COLUMN:
        row->column = (int)readUnsigned(program);
        break;
    case CONST_ADD_PC:
        row->address +=
            (255 - encoding->firstSpecial) / encoding->lineRange * encoding->instructionBytes;
        break;
    case FIXED_ADVANCE_PC:
        row->address += readFixed(program, 2);
        break;
    default:
        for (unsigned i = 0; i < encoding->argumentCounts.at[opcode - 1]; i++)
            readUnsigned(program);
    }
}

void emuReadLineTable(uint64_t offset, const char *folder, SourceFiles *files,
                      SourceRanges *ranges) {
    Bytes section = emuSection(".debug_line");
    skipBytes(&section, offset);
    Bytes program = takeBytes(&section, readFixed(&section, 4));
    uint64_t version = readFixed(&program, 2);
    if (version < 2 || version > 4)
        return;

    Bytes header = takeBytes(&program, readFixed(&program, 4));
    Encoding encoding = {.instructionBytes = (unsigned)readFixed(&header, 1)};
    skipBytes(&header, version == 4 ? 2 : 1);
    encoding.lineBase = (int)(readFixed(&header, 1) ^ 0x80) - 0x80; // A signed byte.
    encoding.lineRange = (unsigned)readFixed(&header, 1);
    encoding.firstSpecial = (unsigned)readFixed(&header, 1);
    if (encoding.lineRange == 0 || encoding.firstSpecial == 0)
        return;
    encoding.argumentCounts = takeBytes(&header, encoding.firstSpecial - 1);
    readFiles(&header, folder, files);

    Machine machine = {.row = {.file = 1, .line = 1}, .files = files, .ranges = ranges};
    while (program.at < program.end)
        runInstruction(&machine, &encoding, &program);
}
