// A test: every kernel of the chapter, with a result that is checked on the device.
#include "every_step.h"

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Checks every matrix multiply on the device.",
                               "--m 33 --n 36 --k 2");
    useDevice(opt.device);
    DeviceProduct p = startProduct(opt.m, opt.n, opt.k, naive::matmulOnHost);
    naive::launchNaive(p.a, p.b, p.c, p.m, p.n, p.k);
    checkDeviceProduct("naive", p);
    naive::launchCoalesced(p.a, p.b, p.c, p.m, p.n, p.k);
    checkDeviceProduct("coalesced", p);
    tiled::launchTiled(p.a, p.b, p.c, p.m, p.n, p.k);
    checkDeviceProduct("tiled", p);
    registers::launchRegisters(p.a, p.b, p.c, p.m, p.n, p.k);
    checkDeviceProduct("register-tiled", p);
    pipelined::launchPipelined(p.a, p.b, p.c, p.m, p.n, p.k);
    checkDeviceProduct("pipelined", p);
    for (const planned::Variant &variant : planned::variants) {
        planned::launchPlan(planned::makePlan(&variant, p.k, 1), p.a, p.b, p.c, NULL, p.m, p.n,
                            p.k);
        checkDeviceProduct("planned", p);
    }
    freeProduct(p);
    return reportVerified();
}
