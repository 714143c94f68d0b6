__global__ void kernel() {}

void scale() { kernel<<<1, 1>>>(); }
