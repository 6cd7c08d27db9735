// Records the answer's pass once, and replays it for each position.
#include PRIMER_ANSWER

void replay(const float *rows, float *cache, float *sums, int n, int width) {
    int *d_position;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t pass;
    cudaMalloc(&d_position, sizeof(int));
    cudaStreamCreate(&stream);
    cudaMemsetAsync(d_position, 0, sizeof(int), stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    launchPass(rows, cache, sums, width, d_position, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiateWithFlags(&pass, graph, 0);
    for (int position = 0; position < n; position++)
        cudaGraphLaunch(pass, stream);
    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(pass);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
    cudaFree(d_position);
}
