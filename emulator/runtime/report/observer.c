// The pointer lives here, below every layer that reports to it.
#include "report/observer.h"

const Observer *emuObserver;
