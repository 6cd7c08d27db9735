// asm("add.s32 %0, %1, 1;" : "=r"(y) : "r"(x)); becomes, in short,
//
//     do {
//         auto &out0 = (y);
//         uint64_t operand0 = 0, operand1 = toRegister(x);
//         operand0 = toRegister(int(operand1 + 1));
//         setFromRegister(out0, operand0);
//     } while (false);
//
// all on the line of the keyword. PTX is translated here, not interpreted as the kernel runs, so an
// instruction that the emulator lacks is refused when the file is compiled.
#include "rewriter/passes.h"
#include "rewriter/ptx.h"

#include <string.h>

typedef struct {
    Text before, after;
    size_t count;
} AsmOperands;

static Token *openingOfAsm(Token *keyword) {
    Token *open = keyword + 1;
    while (open->kind == TOKEN_WORD)
        open++;
    return isAny(keyword, "asm __asm__ __asm") && is(open, "(") ? open : NULL;
}

static void addLiteral(Text *text, const Token *literal) {
    const char *c = literal->text, *end = c + literal->length - 1;
    if (*c == 'R') {
        size_t opening = strcspn(c, "(") + 1, closing = opening - strlen("R\"");
        if (opening + closing < literal->length)
            addBytes(text, c + opening, literal->length - 1 - opening - closing);
        return;
    }
    for (c++; c < end; c++)
        if (*c != '\\')
            addChar(text, *c);
        else
            addChar(text, *++c == 'n' ? '\n' : ' ');
}

static const char *textOfAsm(const Token *open) {
    Text text = emptyText();
    for (const Token *token = open + 1; token->kind == TOKEN_STRING; token++)
        addLiteral(&text, token);
    return text.data;
}

bool isPollingAsm(Token *token) {
    const Token *open = token->kind == TOKEN_WORD ? openingOfAsm(token) : NULL;
    const char *text = open ? textOfAsm(open) : "";
    return strstr(text, ".volatile") || strstr(text, ".acquire") || strstr(text, ".relaxed") ||
           strstr(text, "atom.");
}

static void addAsmOperand(AsmOperands *operands, const Token *constraint) {
    size_t index = operands->count++;
    const char *value = editedText(constraint + 1, constraint[1].partner + 1);
    while (constraint[-1].kind == TOKEN_STRING) // A macro may write "=" "r".
        constraint--;
    char direction = constraint->text[1];
    if (direction == '=' || direction == '+') {
        addString(&operands->before, format("auto &cuemuOut%zu = %s; ", index, value));
        addString(&operands->after,
                  format("::cuemu::setFromRegister(cuemuOut%zu, cuemuOperand%zu); ", index, index));
        value = direction == '=' ? "0" : format("cuemuOut%zu", index);
    }
    addString(&operands->before,
              format("[[maybe_unused]] ::uint64_t cuemuOperand%zu = ::cuemu::toRegister(%s); ",
                     index, value));
}

static void rewriteAsm(Token *keyword, Token *open) {
    const char *text = textOfAsm(open), *lacking = NULL;
    AsmOperands operands = {emptyText(), emptyText(), 0};
    for (Token *token = open + 1; token < open->partner; token = stepOver(token))
        if (token->kind == TOKEN_STRING && is(token + 1, "("))
            addAsmOperand(&operands, token);
    const char *code = translatePtx(text, operands.count, &lacking);
    if (open[1].kind != TOKEN_STRING) {
        code = NULL;
        lacking = "PTX that is not a string literal";
    }
    if (code)
        code = format(
            "do { [[maybe_unused]] ::uint64_t cuemuSink = 0, cuemuCarry = 0; %s%s%s} while (false)",
            operands.before.data, code, operands.after.data);
    else if (keyword->inSystemHeader) // A library holds much that a program never calls.
        code = format("::cuemuUnsupported(%s)", quoted(lacking));
    else
        refuseAt(keyword->place, lacking);
    erase(keyword + 1, open->partner + 1);
    replace(keyword, code ? code : "");
}

void rewriteAssembly(const Declaration *function) {
    for (Token *token = function->body; token < function->body->partner; token++) {
        Token *open = token->kind == TOKEN_WORD && !token->replacement ? openingOfAsm(token) : NULL;
        if (open)
            rewriteAsm(token, open);
    }
}
