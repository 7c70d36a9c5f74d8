int step();

#define TRY if (step()) goto done;
#define TRY_8 TRY TRY TRY TRY TRY TRY TRY TRY

int main(int argc, char **) {
  double *data = nullptr;
  if (argc < 3)
    goto done;
  if (cudaMalloc(&data, 800))
    goto done;
  TRY_8 TRY_8 TRY_8
done:
  cudaFree(data);
}
