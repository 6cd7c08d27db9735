// Joins the kernels of snake.cuh to PyTorch, as torch.ops.primer.snake and snake_backward.
// It uses only PyTorch's stable interface, so one build works with version 2.10 and later.
#include <cuda_runtime.h>
#include <torch/csrc/stable/accelerator.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>

#include "../snake.cuh"

using torch::headeronly::ScalarType;
using torch::stable::Tensor;

// A kernel sees only an address and a length. Whatever else a tensor might be is refused here.
static void checkTensor(const Tensor &tensor, const char *name) {
    STD_TORCH_CHECK(tensor.is_cuda(), "snake: ", name, " must be on a CUDA device. Use .cuda().");
    ScalarType type = tensor.scalar_type();
    STD_TORCH_CHECK(type == ScalarType::Float || type == ScalarType::Double, "snake: ", name,
                    " must be float32 or float64, not ", type, ". Use .float().");
    STD_TORCH_CHECK(tensor.is_contiguous(), "snake: ", name,
                    " must be contiguous. Use .contiguous().");
}

// PyTorch queues all its work on this stream. Ours must wait its turn there too.
static cudaStream_t currentStream(const Tensor &tensor) {
    void *stream = nullptr;
    TORCH_ERROR_CODE_CHECK(aoti_torch_get_current_cuda_stream(tensor.get_device_index(), &stream));
    return (cudaStream_t)stream;
}

static void checkLaunch() {
    cudaError_t error = cudaGetLastError();
    STD_TORCH_CHECK(error == cudaSuccess, "snake: ", cudaGetErrorString(error));
}

static Tensor snake(const Tensor &x, double alpha) {
    STD_TORCH_CHECK(alpha != 0, "snake: alpha must not be 0");
    checkTensor(x, "x");
    torch::stable::accelerator::DeviceGuard onItsDevice(x.get_device_index());
    Tensor y = torch::stable::empty_like(x);
    size_t n = (size_t)x.numel();
    if (x.scalar_type() == ScalarType::Float)
        launchSnake(x.const_data_ptr<float>(), y.mutable_data_ptr<float>(), n, (float)alpha,
                    currentStream(x));
    else
        launchSnake(x.const_data_ptr<double>(), y.mutable_data_ptr<double>(), n, alpha,
                    currentStream(x));
    checkLaunch();
    return y;
}

static Tensor snakeGradient(const Tensor &gradY, const Tensor &x, double alpha) {
    checkTensor(gradY, "grad_y");
    checkTensor(x, "x");
    STD_TORCH_CHECK(gradY.sizes().equals(x.sizes()) && gradY.scalar_type() == x.scalar_type() &&
                        gradY.get_device_index() == x.get_device_index(),
                    "snake: grad_y must have the shape, type and device of x");
    torch::stable::accelerator::DeviceGuard onItsDevice(x.get_device_index());
    Tensor gradX = torch::stable::empty_like(x);
    size_t n = (size_t)x.numel();
    if (x.scalar_type() == ScalarType::Float)
        launchSnakeBackward(gradY.const_data_ptr<float>(), x.const_data_ptr<float>(),
                            gradX.mutable_data_ptr<float>(), n, (float)alpha, currentStream(x));
    else
        launchSnakeBackward(gradY.const_data_ptr<double>(), x.const_data_ptr<double>(),
                            gradX.mutable_data_ptr<double>(), n, alpha, currentStream(x));
    checkLaunch();
    return gradX;
}

STABLE_TORCH_LIBRARY(primer, library) {
    library.def("snake(Tensor x, float alpha) -> Tensor");
    library.def("snake_backward(Tensor grad_y, Tensor x, float alpha) -> Tensor");
}

// For tensors on any device, so that the wrong one gets our message.
STABLE_TORCH_LIBRARY_IMPL(primer, CompositeExplicitAutograd, library) {
    library.impl("snake", TORCH_BOX(&snake));
    library.impl("snake_backward", TORCH_BOX(&snakeGradient));
}
