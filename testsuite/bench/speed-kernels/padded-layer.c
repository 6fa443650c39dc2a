// N=48 TYPE=float ELEMENTS=300000
void kernel(int n, float in[n][n][n], float w[n][n][3][3], float out[n][n][n]) {
  for (int o = 0; o < n; o++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        for (int c = 0; c < n; c++)
          for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
              if (y + dy >= 0 && y + dy < n && x + dx >= 0 && x + dx < n)
                out[o][y][x] += in[c][y + dy][x + dx] * w[o][c][dy + 1][dx + 1];
}
