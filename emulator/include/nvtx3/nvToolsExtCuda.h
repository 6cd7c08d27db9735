// Its own functions name the driver API's objects, and are refused where they are used.
#include "nvToolsExt.h"
