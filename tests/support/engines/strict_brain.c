/* A Gomocup brain that takes the first free cell, and exits at any command that makes no sense on
   its own board. It has RECTSTART, but neither RESTART nor TAKEBACK. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 22, OWN = 1, OPPONENTS = 2 };
static int width, height, board[MOST][MOST], stones[3];

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "expected %s\n", what);
        exit(3);
    }
}

static void start(int w, int h) {
    if (w < 5 || h < 5 || w > MOST || h > MOST) {
        puts("ERROR unsupported size");
        return;
    }
    width = w, height = h;
    memset(board, 0, sizeof board);
    memset(stones, 0, sizeof stones);
    puts("OK");
}

static void place(int x, int y, int whose) {
    require(x >= 0 && x < width && y >= 0 && y < height && !board[y][x], "a free cell");
    require(whose == OWN || whose == OPPONENTS, "1 or 2");
    board[y][x] = whose;
    stones[whose]++;
}

static void move(void) {
    int behind = stones[OPPONENTS] - stones[OWN], cell = 0;
    require(width && (behind == 0 || behind == 1), "my turn");
    while (board[cell / width][cell % width]) cell++;
    place(cell % width, cell / width, OWN);
    printf("%d,%d\n", cell % width, cell / width);
}

int main(void) {
    char line[256];
    int a, b, c;
    while (fgets(line, sizeof line, stdin)) {
        require(strstr(line, "\r\n") != NULL, "CR LF");
        if (sscanf(line, "START %d", &a) == 1) {
            start(a, a);
        } else if (sscanf(line, "RECTSTART %d,%d", &a, &b) == 2) {
            require(a != b, "START for a square");
            start(a, b);
        } else if (sscanf(line, "TURN %d,%d", &a, &b) == 2) {
            place(a, b, OPPONENTS);
            move();
        } else if (!strcmp(line, "BEGIN\r\n")) {
            require(!stones[OWN] && !stones[OPPONENTS], "an empty board");
            move();
        } else if (!strcmp(line, "BOARD\r\n")) {
            require(!stones[OWN] && !stones[OPPONENTS], "an empty board");
            while (fgets(line, sizeof line, stdin) && sscanf(line, "%d,%d,%d", &a, &b, &c) == 3)
                place(a, b, c);
            require(!strcmp(line, "DONE\r\n"), "DONE");
            move();
        } else if (!strcmp(line, "END\r\n")) {
            break;
        } else if (strncmp(line, "INFO ", 5)) {
            puts("UNKNOWN");
        }
        fflush(stdout);
    }
    return 0;
}
