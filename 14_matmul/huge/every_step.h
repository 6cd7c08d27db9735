// The programs of steps 1 to 6, each in a namespace because each has a matmulOnHost and a main.
#pragma once

#include "../pipeline.h"
#include "device_product.h"

namespace naive {
#include "../matmul_naive.cu"
}
namespace tiled {
#include "../matmul_tiled.cu"
}
namespace registers {
#include "../matmul_registers.cu"
}
namespace pipelined {
#include "../matmul_pipelined.cu"
}
namespace planned {
#include "../matmul_planned.cu"
}
