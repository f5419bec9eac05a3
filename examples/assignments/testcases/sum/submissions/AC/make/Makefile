sum: src/main.c src/add.c
	$(CC) -Iinclude -o $@ $^
