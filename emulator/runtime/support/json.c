// A file's name may be in any encoding. A byte that is not UTF-8 is written as \udcXX, which keeps
// the JSON valid and is how Python spells such a name.
#include "support/json.h"

#include "../../support/encoding.h"

static void startValue(Text *json, const char *key) {
    if (json->length && !strchr("[{", json->bytes[json->length - 1]))
        emuAppend(json, ",");
    if (key)
        emuAppend(json, "\"%s\":", key);
}

void emuJsonOpen(Text *json, const char *key, char bracket) {
    startValue(json, key);
    emuAppendBytes(json, &bracket, 1);
}

void emuJsonClose(Text *json, char bracket) {
    emuAppendBytes(json, &bracket, 1);
}

void emuJsonNumber(Text *json, const char *key, long long value) {
    startValue(json, key);
    emuAppend(json, "%lld", value);
}

void emuJsonBool(Text *json, const char *key, bool value) {
    startValue(json, key);
    emuAppend(json, value ? "true" : "false");
}

void emuJsonString(Text *json, const char *key, const char *value, size_t longest) {
    emuJsonOpen(json, key, '"');
    for (size_t left = value ? strnlen(value, longest) : 0, length; left; left -= length) {
        unsigned character;
        length = readUtf8(value, left, &character);
        if (length == 0)
            emuAppend(json, "\\udc%02x", (unsigned char)*value);
        else if (character < ' ' || character == '"' || character == '\\')
            emuAppend(json, "\\u%04x", character);
        else
            emuAppendBytes(json, value, length);
        length = MAX(length, 1);
        value += length;
    }
    emuJsonClose(json, '"');
}
