CFLAGS += -Oz $(shell pkg-config --cflags peepx)

app: ../app.c
	$(CC) $(CFLAGS) $< -o $@
