"""Inline PTX and its neighbours: what is refused, and what holds however a program is built."""

from cuemu_support import ROOT, RUNNER, CuemuTest

CONFORMANCE = ROOT / "tests/conformance"

# Each is nearly something that the emulator has.
REFUSED = {
    "wgmma.fence.sync.aligned;": "the PTX instruction wgmma.fence.sync.aligned",
    "add.sat.s32 %0, %0, 1;": "add.sat.s32",
    "add.s32 %0, 1;": "add.s32",
    "cvt.rz.f32.s32 %0, %0;": "cvt.rz.f32.s32",
    "cvt.sat.u8.s32 %0, %0;": "cvt.sat.u8.s32",
    "ld.local.u32 %0, [%0];": "ld.local.u32",
    "ld.shared::cluster.u32 %0, [%0];": "ld.shared::cluster.u32",
    "ld.global.v2.u32 %0, [%0];": "ld.global.v2.u32",
    "mma.sync.aligned.m8n8k4.row.col.f16.f16.f16.f16 {%0}, {%0}, {%0}, {%0};": "m8n8k4",
    "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0}, {%0}, {%0}, {%0};": "m16n8k16",
    "mbarrier.init.shared.b64 [%0], 1;": "mbarrier.init",
    "addc.u32 %0, %0, 0;": "a carry from another asm statement",
    "again: bra again;": "labels in PTX",
    "again%=: bra again%=;": "labels in PTX",
    "mov.u32 %0, %%pm0;": "the PTX name '%pm0'",
    "mov.u32 %0, %1;": "the asm has no operand %1",
    "{ .reg .u32 t;": "goes on in another asm statement",
    "mov.u32 %0, 1": "';' is missing",
}

ALLOCATES = """\
__global__ void child(int *p) {
    void *more;
    printf("%d %s\\n", *p, cudaGetErrorName(cudaMalloc(&more, 1 << 30)));
    cudaFree(p);
}
__global__ void parent() {
    int *p;
    cudaMalloc((void **)&p, sizeof *p);
    *p = 7;
    child<<<1, 1>>>(p);
}
int main() {
    parent<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
"""


class DeviceFeatures(CuemuTest):
    def test_other_ptx_is_refused_by_name_at_its_line(self):
        source = "".join(
            f'__device__ void f{i}(int x) {{ asm("{text}" : "+r"(x)); }}\n'
            for i, text in enumerate(REFUSED)
        )
        for first in range(0, len(REFUSED), 6):  # cuemu stops after a few errors.
            lines = source.splitlines()[first : first + 6]
            errors = [e for e in self.errors_for("\n".join(lines)).splitlines() if "error: " in e]
            names = list(REFUSED.values())[first : first + 6]
            for line, (error, name) in enumerate(zip(errors, names, strict=True), 1):
                self.assertIn(f"bad.cu:{line}: error: cuemu does not support", error)
                self.assertIn(name, error)

    def test_a_launch_from_a_kernel_needs_separate_compilation(self):
        messages = self.errors_for("__global__ void k() {\n    k<<<1, 1>>>();\n}\n")
        self.assert_first_error(messages, 2, "needs separate compilation")
        self.assertIn("-rdc=true", messages)

    def test_a_kernel_allocates_for_its_child(self):
        source = self.write("a.cu", "#include <stdio.h>\n" + ALLOCATES)
        self.assertEqual(self.build_and_run("-rdc=true", source), "7 cudaErrorMemoryAllocation\n")

    def test_a_fragment_that_no_gpu_has(self):
        fragment = "nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 4, 4, 4, float>"
        source = f"#include <mma.h>\n__global__ void k() {{ {fragment} sums; }}\n"
        self.assertIn("WMMA has no fragment of this shape", self.errors_for(source))

    def test_fast_builds_print_what_the_gpu_did(self):
        programs = {
            "ptx": ["-arch=sm_80"],
            "clusters": ["-arch=sm_90"],
            "child_launches": ["-rdc=true"],
            "tensor_cores": ["-arch=sm_80"],
        }
        for name, flags in programs.items():
            with self.subTest(name):
                output = self.build_and_run("--fast", *flags, str(CONFORMANCE / f"{name}.cu"))
                self.assertEqual(output, (CONFORMANCE / f"expected/{name}.txt").read_text())

    def test_the_tensor_cores_round_as_an_h200_does(self):
        self.build("-arch=sm_80", str(CONFORMANCE / "tensor_cores.cu"))
        expected = (CONFORMANCE / "expected/tensor_cores_rounding.txt").read_text()
        self.assertEqual(self.call(*RUNNER, "./a.out", "rounding").stdout, expected)
