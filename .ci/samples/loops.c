// Input for `shown-dumps`: nested loops, early exits, a computed `goto`, variable arguments and kinds of globals.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct point { int key; double weights[4]; struct point *next; };
struct grid { struct point cells[8][8]; char name[16]; };

static int table[64];
static const char *const words[] = {"zero", "one", "two"};
_Thread_local int calls;
struct grid shared;
extern jmp_buf escape;

static int square(int x) { return x * x; }

int search(struct point *points, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) {
    for (int j = 0; j < i; j++) {
      if (points[j].key == 7) goto done;
      sum += square(points[j].key) + table[j & 63];
    }
    table[i & 63] = sum;
  }
done:
  printf("%s %d\n", words[count % 3], sum + calls++);
  return sum;
}
int find(struct point *, int) __attribute__((alias("search")));

double weigh(int count, ...) {
  va_list rest;
  va_start(rest, count);
  double total = 0;
  while (count--) {
    char label[16];
    snprintf(label, sizeof label, "%d", count);
    switch (label[0]) {
    case '1': total += shared.cells[count & 7][2].weights[count & 3]; break;
    case '2': case '3': continue;
    case '8': case '9': return -1;
    default: total += va_arg(rest, double);
    }
  }
  va_end(rest);
  return total;
}

int interpret(const unsigned char *code) {
  static void *const steps[] = {&&add, &&twice, &&stop};
  int value = 0;
  if (setjmp(escape)) return -1;
  goto *steps[*code++];
add:
  value += *code++;
  goto *steps[*code++];
twice:
  value *= 2;
  goto *steps[*code++];
stop:
  return value;
}

void scale(float *restrict out, const float *restrict in, int count) {
  for (int i = 0; i < count; i++) out[i] = 2 * in[i] + 1;
  memset(shared.name, 0, sizeof shared.name);
}
