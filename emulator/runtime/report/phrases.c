// A phrase says only what is known: a buffer with no name or element type gets plainer words.
#include "report/phrases.h"

static const char *positionName(const char *noun, uint64_t index, cuemuDim size) {
    cuemuDim at = coordinatesOf(index, size);
    if (size.z > 1)
        return emuPhrase("%s (%u,%u,%u)", noun, at.x, at.y, at.z);
    if (size.y > 1)
        return emuPhrase("%s (%u,%u)", noun, at.x, at.y);
    return emuPhrase("%s %u", noun, at.x);
}

const char *emuThreadName(const Running *by, unsigned thread) {
    return positionName("thread", thread, by->blockDim);
}

const char *emuBlockName(const Running *by, uint64_t block) {
    return positionName("block", block, by->gridDim);
}

const char *emuInBlock(const Running *by) {
    return emuPhrase("in kernel %s, %s", by->launch->kernel->source->name,
                     emuBlockName(by, by->block->index));
}

const char *emuInThread(const Running *by) {
    return by ? emuPhrase("%s, %s", emuInBlock(by), emuThreadName(by, threadNumber(by)))
              : "on the host";
}

const char *emuBufferName(const Buffer *buffer) {
    if (buffer->name)
        return buffer->name;
    return isPinned(buffer)                 ? "a pinned buffer"
           : buffer->space == SPACE_MANAGED ? "a managed buffer"
                                            : "a device buffer";
}

static const char *contentsOf(const Buffer *buffer) {
    if (!buffer->elementBytes || buffer->bytes % buffer->elementBytes)
        return emuPhrase("%zu byte%s", buffer->bytes, plural(buffer->bytes));
    size_t count = buffer->bytes / buffer->elementBytes;
    const char *type = buffer->elementName;
    bool readsAsAWord = type && *type && !type[strspn(type, "abcdefghijklmnopqrstuvwxyz ")];
    return emuPhrase("%zu %s%s", count, readsAsAWord ? type : "element", plural(count));
}

static bool isScalar(const Buffer *buffer) {
    return buffer->variable && buffer->variable->bytes && buffer->bytes == buffer->elementBytes;
}

// The parameters that point to its start: "in", or "in (also passed as out)". Null if none does.
static const char *nameInKernel(const Buffer *buffer, const Running *by) {
    const char *name = NULL;
    for (unsigned i = 0; by && i < by->launch->argumentCount; i++) {
        const Argument *argument = &by->launch->arguments[i];
        if (argument->address == buffer->base)
            name =
                name ? emuPhrase("%s (also passed as %s)", name, argument->name) : argument->name;
    }
    return name;
}

const char *emuBufferInKernel(const Buffer *buffer, const Running *by) {
    const cuemuVariable *variable = buffer->variable;
    const char *origin = variable                            ? "declared"
                         : buffer->space == SPACE_REGISTERED ? "registered"
                                                             : "allocated";
    Location where =
        variable ? emuLocationOf(variable->file, variable->line) : emuLocate(buffer->allocatedAt);
    if (isScalar(buffer))
        return emuPhrase("%s (declared at %s)", buffer->name, emuPlace(where));
    const char *name = nameInKernel(buffer, by);
    if (name && buffer->name && strcmp(name, buffer->name) != 0)
        origin = emuPhrase("%s as %s", origin, buffer->name);
    return emuPhrase("%s, which %s %s (%s at %s)", name ? name : emuBufferName(buffer),
                     buffer->freed ? "held" : "holds", contentsOf(buffer), origin, emuPlace(where));
}

const char *emuBufferInFull(const Buffer *buffer) {
    return emuBufferInKernel(buffer, NULL);
}

static const char *positionIn(const Buffer *buffer, uintptr_t address, size_t accessBytes) {
    ptrdiff_t offset = (ptrdiff_t)(address - buffer->base);
    ptrdiff_t size = (ptrdiff_t)(buffer->elementBytes ? buffer->elementBytes : accessBytes);
    if (size == 0)
        return emuPhrase("byte %td", offset);
    return emuPhrase("element %td", (offset < 0 ? offset - size + 1 : offset) / size);
}

const char *emuElementName(const Buffer *buffer, uintptr_t address, size_t accessBytes) {
    if (isScalar(buffer) && holds(buffer, address, 1))
        return buffer->name;
    return emuPhrase("%s of %s", positionIn(buffer, address, accessBytes), emuBufferName(buffer));
}

// Of the parameters that point into the buffer, the last at or before the address, unless that one
// points to its start.
static const Argument *innerArgument(const Buffer *buffer, const Running *by, uintptr_t address) {
    const Argument *best = NULL;
    for (unsigned i = 0; by && i < by->launch->argumentCount; i++) {
        const Argument *argument = &by->launch->arguments[i];
        if (argument->address - buffer->base < buffer->bytes && argument->address <= address &&
            (!best || argument->address > best->address))
            best = argument;
    }
    return best && best->address != buffer->base ? best : NULL;
}

const char *emuElementInFull(const Buffer *buffer, const Access *access) {
    uintptr_t address = access->address;
    if (isScalar(buffer) && holds(buffer, address, access->bytes))
        return emuBufferInFull(buffer);
    if (holds(buffer, address, 1) && !holds(buffer, address, access->bytes))
        address = buffer->base + buffer->bytes; // Name the first part that is outside.
    const char *element = emuPhrase("%s of %s", positionIn(buffer, address, access->bytes),
                                    emuBufferInKernel(buffer, access->by));
    const Argument *inner = innerArgument(buffer, access->by, address);
    if (!inner)
        return element;
    uintptr_t fromInner = buffer->base + (address - inner->address);
    return emuPhrase("%s of %s: %s", positionIn(buffer, fromInner, access->bytes), inner->name,
                     element);
}

const char *emuAccessNoun(const Access *access) {
    if (access->bytes == 0)
        return "access";
    return access->style == STYLE_ATOMIC ? "atomic update" : access->writes ? "write" : "read";
}
