// A GPU's printf knows fewer formats than the C library's, and prints rubbish for the rest. The
// emulator prints what was meant, and says so.
#include "hooks/hooks.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "workers/turns.h"

#include <ctype.h>
#include <stdio.h>

// Formatting costs as much as this many steps, so an endless loop that prints is stopped in time.
enum { STEPS_PER_PRINT = 500, MOST_ARGUMENTS = 32 };

// Such as "%-8.3lf", in which the precision is ".3lf" and the size "lf".
typedef struct {
    const char *start, *precision, *size, *letter;
} Conversion;

static Conversion conversionAt(const char *percent) {
    Conversion at = {.start = percent};
    at.precision = percent + 1 + strspn(percent + 1, "#0-+ '123456789*$");
    at.size = at.precision + strspn(at.precision, ".0123456789*");
    at.letter = at.size + strspn(at.size, "hlLqjzt");
    return at;
}

static bool hasAny(const char *from, const char *end, const char *letters) {
    return from + strcspn(from, letters) < end;
}

// What to write in its place, if a GPU does not know it; else null.
static const char *remedyFor(Conversion at) {
    if (hasAny(at.size, at.letter, "zjtq"))
        return emuPhrase("write %%ll%c, and cast the argument to %slong long.", *at.letter,
                         strchr("di", *at.letter) ? "" : "unsigned ");
    if (*at.size == 'L')
        return "leave out the L, and pass a double.";
    if (strncmp(at.size, "hh", 2) == 0)
        return "leave out the hh, and cast the argument to a char type instead.";
    if (hasAny(at.precision, at.size, "*"))
        return "write the precision into the format, as in %.2f.";
    if (hasAny(at.start, at.precision, "'$") || !strchr("%cdiouxXpeEfgGaAs", *at.letter))
        return "use only the flags #0-+, the sizes h, l and ll, and the types cdiouxXpeEfgGaAs.";
    return NULL;
}

static void warn(Pc pc, const char *what, const char *remedy) {
    Diagnostic *diagnostic = emuWarn(&emuWorker.running, KIND_DEVICE_PRINTF, pc);
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "a GPU's printf cannot print %s, in kernel %s", what,
              emuWorker.running.launch->kernel->source->name);
    emuAppend(&diagnostic->detail, "it prints rubbish for that, and may for what follows");
    emuAppend(&diagnostic->hint, "%s", remedy);
}

// Returns how many arguments the format takes, as a kernel's printf does.
static int checkFormat(const char *format, Pc pc) {
    int count = 0;
    for (const char *next = format; (next = strchr(next, '%'));) {
        Conversion at = conversionAt(next);
        if (!*at.letter)
            break;
        next = at.letter + 1;
        count += (*at.letter != '%') + hasAny(at.start, at.precision, "*");
        const char *remedy = remedyFor(at);
        if (remedy)
            warn(pc, emuPhrase("%.*s", (int)(next - at.start), at.start), remedy);
    }
    if (count > MOST_ARGUMENTS)
        warn(pc, "more than 32 arguments", "split it into several calls.");
    return count;
}

// The NaN that x86-64 makes has its sign set, and a GPU's has not.
static void dropSignsOfNan(Text *text, size_t from) {
    for (char *sign = text->bytes + from; (sign = strstr(sign, "-nan")); sign++) {
        if (isalpha((unsigned char)sign[strlen("-nan")]))
            continue;
        if (sign >= text->bytes + from + 2 && strncmp(sign - 2, "  ", 2) == 0) {
            *sign = ' '; // It was padded to a width.
        } else {
            memmove(sign, sign + 1, strlen(sign));
            text->length--;
        }
    }
}

int __wrap_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int result;
    if (!runningThread()) {
        result = vprintf(format, arguments);
    } else {
        result = checkFormat(format, CALLER());
        emuWorker.stepsLeft -= STEPS_PER_PRINT;
        Text *output = emuOutputOfWorker();
        size_t before = output->length;
        if (emuAppendList(output, format, arguments) > 0)
            dropSignsOfNan(output, before);
        emuOutputGrew();
    }
    va_end(arguments);
    return result;
}
