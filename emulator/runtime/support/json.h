// The one JSON writer, for the report and the trace. It places the commas, so a caller only names
// values. `key` is null for an item of a list and for the outermost value.
#ifndef CUEMU_SUPPORT_JSON_H
#define CUEMU_SUPPORT_JSON_H

#include "support/text.h"

// `bracket` is the character that opens or closes an object or a list.
void emuJsonOpen(Text *json, const char *key, char bracket);
void emuJsonClose(Text *json, char bracket);

void emuJsonNumber(Text *json, const char *key, long long value);
void emuJsonBool(Text *json, const char *key, bool value);

// Null is written as an empty string. Only the first `longest` bytes are written.
void emuJsonString(Text *json, const char *key, const char *value, size_t longest);

#endif
